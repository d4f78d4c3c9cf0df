#pragma once

// Find on patches. An image is a bag of them, and is wanted if some of them are.

#include "compute/patches/bagmethod.h"
#include "compute/patches/patchmodel.h"
#include "compute/training/picks.h"

namespace kindred {

/// What Find has learned from patches alone.
struct LearnedBags {
    /// It has no `join` yet.
    PatchModel model;
    /// For each row of the pool.
    BagHeats ofPool;
    /// The heat of each pick, and of each known negative by its row, under a head that did not
    /// learn from it. Both are empty if the picks are too few for that.
    std::vector<float> ofHeldOutPicks{};
    std::map<std::int64_t, float> ofHeldOutNegatives{};
    /// Whether boxes or movement show where the thing is in most picks.
    bool located = false;
};

/// Finds the part that the picks have in common, has `method` improve on it, and scores the pool.
/// `input` is the whole of it, and has patches. Empty if stopped. May throw.
std::optional<LearnedBags> learnBags(const BagMethod& method, const Options& options,
                                     const TrainingInput& input, const Picks& picks,
                                     const std::stop_token& stop);

} // namespace kindred
