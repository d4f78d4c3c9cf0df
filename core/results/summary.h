#pragma once

#include "compute/priors/cut.h"
#include "compute/training/guard.h"
#include "dataset/scanner.h"
#include "features/detailplan.h"
#include "results/settings.h"

#include <QDateTime>
#include <QMap>

#include <variant>

namespace kindred {

/// Values over the steps of training.
struct Series {
    QString name;
    QList<double> steps{};
    QList<double> values{};
};

/// The names of a run's curves, which are also their keys in a project. The last three are for a
/// method with banks.
constexpr QLatin1StringView kPositiveRate("positive_rate");
constexpr QLatin1StringView kSpectralEntropy("spectral_entropy");
constexpr QLatin1StringView kPositiveBank("positive_bank");
constexpr QLatin1StringView kNegativeBank("negative_bank");

/// How a run's training went.
struct TrainingRecord {
    Ending ending = Ending::Finished;
    Stop stop;
    int lastStep = 0;
    double seconds = 0;
    /// By name.
    QMap<QString, Series> curves;
    QList<Series> losses;
    /// As in `Step`.
    std::vector<float> heldOutRanks;
    /// Where the method saw only a random sample of the pool, or of the reference, its size. Else
    /// 0.
    qint64 poolSample = 0;
    qint64 referenceSample = 0;
    /// Whether neighbors came from an approximate index.
    bool approximate = false;
};

/// What Find finds, besides scores.
struct FindResult {
    /// What the picks and answers say of the best cut. Empty if the prior was given.
    std::optional<Cut> cut{};
    /// How many images a saved model held back on, as unlike all that it was trained on.
    qint64 heldBack = 0;
};

/// What Drift finds, besides scores.
struct DriftResult {
    Verdict verdict;
    /// Files of the pool that are in the reference too.
    qint64 inBoth = 0;
    /// Other files that repeat one in their own set.
    qint64 duplicates = 0;
    /// For each group of shifted images, largest first, words for how it differs. There may be
    /// none.
    QList<QStringList> groups{};
    /// False if no test was made. The p-value is then 1.
    bool tested = true;
};

/// What Sort finds for one class.
struct ClassResult {
    QString name;
    qint64 pickCount = 0;
    /// These four are as in `RunSummary`.
    double threshold = 0.5;
    double ownThreshold = 0.5;
    Prior prior{};
    std::optional<Cut> cut{};

    /// The threshold as a finite logit.
    float cutLogit() const;
};

/// Sort is a Find of several classes at once. Its run reads as a Find of the class in focus, or
/// without one, of all classes together.
struct SortResult {
    /// Those that had an example.
    QList<ClassResult> classes{};
    /// Whether an image may have several.
    bool overlap = false;
    /// Its index in `classes`, or -1. A project does not keep it.
    qsizetype focus = -1;

    /// -1 if there is none of that name, in any case of letters.
    qsizetype indexOf(const QString& name) const;
};

/// How a run's images were put into groups.
struct Grouping {
    /// As `GroupSources::text()`. Empty for a run from a Kindred that had no groups.
    QString by{};
    QString picksBy{};
    /// An image that stands alone counts as a group.
    qint64 poolGroups = 0;
    qint64 pickGroups = 0;
};

/// Where a run that trained nothing got its scores from.
struct Applied {
    /// The saved model's folder, and `SavedModel::id`.
    QString model;
    QString modelId;
};

/// All of a run that does not grow with its images. A project lists these without reading the rest.
/// "Positive" is wanted in Find and shifted in Drift.
struct RunSummary {
    /// 0 until it is in a project.
    qint64 id = 0;
    /// Empty unless a person has given it one.
    QString name;
    TaskId taskId = TaskId::FirstConcept;
    QDateTime started;
    RunSettings settings;
    FeatureKey featureKey;
    DetailOutcome detail = DetailOutcome::Whole;

    /// The folder that a command or a saved model was given. Empty for a run of a project's pool.
    QString poolFolder;
    /// What else that folder held. A project does not keep it.
    PassedOver passedOver;
    /// The folders and lists that named all the picks. Empty if any was chosen in the window.
    QStringList sources;
    /// A run that applied a saved model has no picks but their count, no model and no training. Its
    /// prior is the share that the model flags.
    std::optional<Applied> applied;
    qint64 pickCount = 0;
    qint64 negativeCount = 0;
    Grouping grouping;

    /// Images that score at least this are predicted positive.
    double threshold = 0.5;
    /// The threshold that the run chose. A person may have moved the other since.
    double ownThreshold = 0.5;
    Prior prior;
    std::variant<FindResult, DriftResult> result;
    /// It has no classes unless this is a run of Sort.
    SortResult sort;
    TrainingRecord training;
    /// Sentences, and a stable word for each. `warn` adds to both.
    QStringList warnings;
    QStringList warningCodes;

    /// How many of the pool's files it left out since they had yet to be embedded.
    qint64 pending = 0;
    /// How many images the cache lacked.
    qint64 embedded = 0;
    double seconds = 0;

    bool isDrift() const { return std::holds_alternative<DriftResult>(result); }
    bool isSort() const { return !sort.classes.isEmpty(); }
    /// "find", "drift" or "sort".
    QString taskName() const { return isSort() ? QStringLiteral("sort") : nameOf(settings.task); }
    /// Sort has one method, which is no plugin.
    QString methodName() const { return isSort() ? taskName() : settings.method; }
    /// In Sort it is that of the class in focus too.
    void setThreshold(double value);
    /// Each throws for a run of the other task.
    auto& findResult(this auto& self) { return std::get<FindResult>(self.result); }
    auto& driftResult(this auto& self) { return std::get<DriftResult>(self.result); }
    /// Empty in Drift.
    const std::optional<Cut>& cut() const;

    /// Empty if the run has none of that name.
    Series curve(QLatin1StringView curveName) const { return training.curves.value(curveName); }
    bool hasBanks() const { return !curve(kPositiveBank).steps.isEmpty(); }
    bool isCalibrated() const { return cut() && cut()->calibrated; }
    bool foundNothing() const { return cut() && cut()->finding != Cut::Finding::Found; }
    /// Empty sentences are left out.
    void warn(const char* code, const QStringList& sentences);
    void warn(const char* code, const QString& sentence) { warn(code, QStringList{sentence}); }
};

/// "given", "estimated", "assumed" or "sampled".
QString nameOf(Prior::Source source);
/// "whole", "patches", "small_pictures", "large_pool" or "no_gain".
QString nameOf(DetailOutcome outcome);
/// "finished", "stopped", "collapsed" or "nan".
QString nameOf(Ending ending);
/// "no_drift", "drift" or "too_few".
QString nameOf(Verdict::Answer answer);
/// "test", "outlying", "frozen" or "blank".
QString nameOf(Verdict::Cause cause);
/// "found", "nothing_in_common" or "absent".
QString nameOf(Cut::Finding finding);

} // namespace kindred
