#pragma once

#include "compute/sort/sortspace.h"

namespace kindred {

/// A heat of 1 lies so many deviations above that of a usual image.
constexpr double kDeviationsInHeat = 3;

/// What each class's own picks say, before the classes learn from the pool or from each other. All
/// scores are standardized.
struct ClassAnchors {
    /// [rows, classes].
    Tensor scores;
    /// [examples, classes]: a pick's score under an anchor that did not see its group, and its
    /// weight, which is 0 where there is no such score.
    Tensor heldOut;
    Tensor heldOutWeights;
    /// These three are empty without patches. The heats are [rows, classes], and [pool, classes]
    /// with the peaks.
    PatchModel patchModel{};
    Tensor heats{};
    BagHeats ofPool{};
};

Result<ClassAnchors> anchorClasses(const SortInput& input, const SortSpace& space,
                                   const std::stop_token& stop);

} // namespace kindred
