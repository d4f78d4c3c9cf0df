#pragma once

// What can be read off a run of Sort.

#include "compute/metrics/interval.h"
#include "results/run.h"

namespace kindred {

/// The run as a Find of the class with that name. If it has none such, no image reaches the
/// threshold.
Run focusedOn(Run run, const QString& name);

/// The run as a Find of all its classes together: an image scores 0.5 or more if it gets any.
Run withoutFocus(Run run);

/// Gives `run` the thresholds that a person has moved in `earlier`.
void keepMovedThresholds(const RunSummary& earlier, Run& run);

/// What an image is sorted as.
struct Decision {
    /// Empty for "none of these".
    QStringList classes{};
    /// Whether labels alone say so.
    bool byPerson = false;
};

/// Sorts images by a person's labels, and where those say nothing by a run.
class ClassDecider {
public:
    /// Both must outlive this.
    ClassDecider(const Run& run, const SortLabels& labels);

    /// Those of the labels, and then any that only the run has.
    QStringList names() const;
    /// Each class's logit after the contest, in the run's order. They are NaN for a skipped image.
    std::vector<float> logitsOf(ImageIndex image) const;
    /// How far each of those lies above its class's cut.
    std::vector<float> marginsOf(ImageIndex image) const;
    /// `image` is the item's in the run, and need not be valid.
    Decision decide(ItemId item, ImageIndex image = {}) const;

private:
    std::vector<float> contestOf(ImageIndex image, ItemId labeled) const;

    const Run* m_run;
    const SortLabels* m_labels;
    /// For each class of the run its cut, and its index among the labels or -1.
    std::vector<float> m_cuts;
    std::vector<qsizetype> m_labelIndices;
};

/// Two classes, and the unlabeled images that each would take if the other were not there.
struct CloseCalls {
    QString first;
    QString second;
    /// The closest calls first.
    ImageIndices images;
};

/// The pairs that have any, those with most first. Classes that overlap have none.
QList<CloseCalls> closeCallsOf(const Run& run, const SortLabels& labels);

/// How many of the run's images each class has, by name. The empty name has those without a class.
QMap<QString, qint64> countClasses(const Run& run, const SortLabels& labels);

/// The range in which the class's true number of images likely lies. Empty if the run
/// has no estimate.
std::optional<Interval> rangeOfClass(const Run& run, const QString& name);

/// A run measured against known classes, on the images that have no label.
struct SortQuality {
    struct OfClass {
        QString name;
        qint64 images = 0;
        double precision = 0;
        double recall = 0;
        double f1 = 0;
    };

    qint64 images = 0;
    /// The run's classes that any of those images has, or was given.
    QList<OfClass> classes{};
    double macroF1 = 0;
    /// By the true class and then the given one. The empty name stands for all others.
    QMap<QString, QMap<QString, qint64>> confusion{};
};

/// `truth` has each image's classes, which may be none, or others than the run's. Empty if there is
/// nothing to measure.
std::optional<SortQuality> measureSort(const Run& run, const SortLabels& labels,
                                       const QHash<ItemId, QStringList>& truth);

} // namespace kindred
