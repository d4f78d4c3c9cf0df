#pragma once

#include "compute/training/train.h"
#include "features/encoderchoice.h"

#include <QDateTime>
#include <QList>

namespace kindred {

/// What a user chooses for a run of Find.
struct FindSettings {
    QString method = QStringLiteral("distpu");
    /// Values for the method's options.
    Settings options{};
    EncoderChoice encoder{};
    /// Estimated if empty.
    std::optional<double> prior{};
    std::uint64_t seed = 0;
};

struct RunImage {
    /// Absolute.
    QString path;
    QByteArray hash{};
    /// Why it has no score. Empty if it has one.
    QString problem{};
    /// It is a pick, or a copy of one.
    bool picked = false;
};

/// Values over the steps of training.
struct Series {
    QString name;
    QList<double> steps{};
    QList<double> values{};
};

/// One run of Find, finished or under way. Copies share the large arrays, so they are cheap.
struct Run {
    /// 0 until it is in a project.
    qint64 id = 0;
    QDateTime started;
    FindSettings settings;
    /// `ResolvedEncoder::cacheKey()` of the features.
    QString features;

    /// The distinct picks that were learned from, inside the pool or not.
    QList<RunImage> picks;
    /// The pool, and for each image its logit: NaN if it was skipped.
    QList<RunImage> images;
    QList<float> logits;
    /// Images that score at least this are predicted positive.
    double threshold = 0.5;

    Prior prior;
    Model model;
    Ending ending = Ending::Finished;
    QStringList warnings;

    int lastStep = 0;
    Series positiveRate;
    QList<Series> losses;
    /// As in `Step`.
    std::vector<float> heldOutRanks;

    /// How many images the cache lacked.
    qint64 embedded = 0;
    double seconds = 0;
    double trainingSeconds = 0;
};

/// "given", "estimated" or "assumed".
QString nameOf(Prior::Source source);
/// "finished", "stopped", "collapsed" or "nan".
QString nameOf(Ending ending);

} // namespace kindred
