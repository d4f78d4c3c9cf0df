#pragma once

#include "results/run.h"

namespace kindred {

/// A run with its images in order. Making one takes a while, so workers do it. Copies are cheap.
struct Ranking {
    Run run;
    /// Best first, without the images that the run skipped.
    QStringList paths{};
    QList<double> scores{};
    /// Indices into the run's images.
    QList<qsizetype> images{};
    QHash<QString, qsizetype> ranks{};

    static Ranking of(Run run);
    /// How many of `paths` reach the run's threshold.
    qsizetype aboveThreshold() const;
};

} // namespace kindred
