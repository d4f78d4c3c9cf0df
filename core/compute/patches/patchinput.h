#pragma once

#include "compute/patches/bags.h"

#include <map>

namespace kindred {

/// The patches of Find's images, in the rows of their features. Boxes are in the cropped picture.
struct PatchInput {
    Bags pool;
    Bags positives;
    /// For each of the positives, and for those rows of the pool that have any.
    std::vector<std::vector<Box>> positiveBoxes{};
    std::map<std::int64_t, std::vector<Box>> poolBoxes{};
    /// Whether they count even if held-out picks rank better without them.
    bool forced = false;
};

} // namespace kindred
