#pragma once

#include "results/run.h"

namespace kindred {

/// A run with its images in order. Making one takes a while, so workers do it. Copies are cheap.
struct Ranking {
    Run run;
    /// Best first, without the images that the run skipped.
    IndexedList<Rank, ItemId> items{};
    IndexedList<Rank, double> scores{};
    IndexedList<Rank, ImageIndex> images{};
    ItemMap<Rank> ranks{};

    static Ranking of(Run run);
    /// How many of `items` reach the run's threshold.
    qsizetype aboveThreshold() const;
};

} // namespace kindred
