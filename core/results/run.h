#pragma once

#include "compute/drift/verdict.h"
#include "compute/methods/method.h"
#include "compute/priors/cut.h"
#include "compute/training/guard.h"
#include "dataset/marks.h"
#include "dataset/scanner.h"
#include "features/encoderchoice.h"
#include "results/history.h"

#include <QDate>
#include <QDateTime>
#include <QList>

namespace kindred {

/// What labels, settings and runs belong to: Drift, or one of Find's concepts, which count up from
/// the first. The values are stored in projects.
// NOLINTNEXTLINE(performance-enum-size)
enum class TaskId : qint32 { Drift = 0, FirstConcept = 1 };

constexpr Task taskOf(TaskId taskId)
{
    return taskId == TaskId::Drift ? Task::Drift : Task::Find;
}

/// What a user chooses for a run. The defaults are Find's.
struct RunSettings {
    QString method = QStringLiteral("distpu");
    /// Values for the method's options.
    Settings options{};
    EncoderChoice encoder{};
    /// The share of the pool that is wanted, or shifted. Estimated if empty.
    std::optional<double> prior{};
    std::uint64_t seed = 0;
    Task task = Task::Find;
    /// One of `groupByNames()`, or the path of a list of groups.
    QString groupBy = QStringLiteral("auto");
    /// In Drift, the share of sound images that may be flagged for being odd.
    double falseFlags = kDefaultFalseFlags;

    static RunSettings defaults(Task task);
    bool operator==(const RunSettings&) const = default;
};

struct RunImage {
    /// Absolute.
    QString path;
    QByteArray hash{};
    /// Why it has no score. Empty if it has one.
    QString problem{};
    /// It is one of the run's picks, or a copy of one.
    bool picked = false;
    /// In Drift, the index of the nearest of those. Else -1.
    qint32 nearest = -1;
    /// Its index in `Shift::groups`, or -1.
    qint32 shiftGroup = -1;
    /// When it was taken, else when its file was changed. Null unless Drift has read it.
    QDate date{};
    /// The name of the group of images that it is not independent of. Empty if it stands alone.
    QString group{};
    /// When it was taken, in seconds since 1970 on the camera's own clock. 0 if EXIF does not say.
    qint64 taken = 0;
    /// In Drift, the chance that a sound image is at least as odd. 0 if it has none.
    float pValue = 0;

    bool operator==(const RunImage&) const = default;
};

/// Values over the steps of training.
struct Series {
    QString name;
    QList<double> steps{};
    QList<double> values{};
};

/// What Drift finds, besides scores.
struct Shift {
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

/// One run, finished or under way. "Positive" is wanted in Find and shifted in Drift. Copies share
/// the large arrays, so they are cheap.
struct Run {
    /// 0 until it is in a project.
    qint64 id = 0;
    TaskId taskId = TaskId::FirstConcept;
    QDateTime started;
    RunSettings settings;
    /// `ResolvedEncoder::cacheKey()` of the features.
    QString features;

    /// The distinct examples that were learned from, inside the pool or not: Find's picks, or
    /// Drift's reference. The count is there even where the list has not been loaded.
    QList<RunImage> picks;
    qint64 pickCount = 0;
    /// The folder that a command or a saved model was given. Empty for a run of a project's pool.
    QString pool;
    /// What else that folder held. A project does not keep it.
    PassedOver passedOver;
    /// The folders and lists that named all the picks. Empty if any was chosen in the window.
    QStringList sources;
    /// Such a run has no picks but their count, no model, no steps, and as its prior the share that
    /// the model flags.
    std::optional<Applied> applied;
    /// The pool, and for each image its logit: NaN if it was skipped.
    QList<RunImage> images;
    QList<float> logits;
    /// Images that score at least this are predicted positive.
    double threshold = 0.5;
    /// The threshold that the run chose. A person may have moved the other since.
    double ownThreshold = 0.5;
    /// In Find, what the picks and answers say of the best cut. Empty if the prior was given.
    std::optional<Cut> cut;
    Grouping grouping;
    /// How many images a saved Find model held back on, as unlike all that it was trained on.
    qint64 heldBack = 0;
    /// The other labels and the vetoes that it heeded. A row here is an index into `images`.
    QList<Correction> corrections;

    /// The labels that it learned from, as they stood. The count is there even where they have not
    /// been loaded.
    Marks marks;
    qint64 negativeCount = 0;

    Prior prior;
    std::optional<Shift> shift;
    Model model;
    Ending ending = Ending::Finished;
    Stop stop;
    /// Sentences, and a stable word for each. `warn` adds to both.
    QStringList warnings;
    QStringList warningCodes;

    int lastStep = 0;
    Series positiveRate;
    QList<Series> losses;
    /// These three are empty for a method without banks.
    Series spectralEntropy;
    Series positiveBank;
    Series negativeBank;
    /// As in `Step`.
    std::vector<float> heldOutRanks;
    History history;

    /// How many of the pool's files it left out since they had yet to be embedded.
    qint64 pending = 0;
    /// Where the method saw only a random sample of the pool, or of the reference, its size. Else
    /// 0.
    qint64 poolSample = 0;
    qint64 referenceSample = 0;
    /// Whether neighbors came from an approximate index.
    bool approximate = false;

    /// How many images the cache lacked.
    qint64 embedded = 0;
    double seconds = 0;
    double trainingSeconds = 0;

    bool hasBanks() const { return !positiveBank.steps.isEmpty(); }
    /// Whether Drift flags the image for its own p-value, whatever the method's score.
    bool isOdd(qsizetype image) const
    {
        return images[image].pValue > 0 &&
               images[image].pValue <= static_cast<float>(settings.falseFlags);
    }
    bool isCalibrated() const { return cut && cut->calibrated; }
    bool foundNothing() const { return cut && cut->finding != Cut::Finding::Found; }
    /// Empty sentences are left out.
    void warn(const char* code, const QStringList& sentences);
    void warn(const char* code, const QString& sentence) { warn(code, QStringList{sentence}); }
};

/// "find" or "drift".
QString nameOf(Task task);
/// "given", "estimated", "assumed" or "sampled".
QString nameOf(Prior::Source source);
/// "finished", "stopped", "collapsed" or "nan".
QString nameOf(Ending ending);
/// "no_drift", "drift" or "too_few".
QString nameOf(Verdict::Answer answer);
/// "test", "outlying", "frozen" or "blank".
QString nameOf(Verdict::Cause cause);
/// "found", "nothing_in_common" or "absent".
QString nameOf(Cut::Finding finding);

} // namespace kindred
