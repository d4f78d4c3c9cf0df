#pragma once

#include "compute/tensors.h"

namespace kindred {

/// What a `BagMethod` learns from. An image is the mean of the few patches that lie farthest along
/// an anchor, in a space that is whitened on the pool. Head 0 is the result, and each other head
/// leaves out some of the labels. All is on the CPU.
struct BagProblem {
    /// [heads, d].
    Tensor anchors;
    /// [heads, images, d], of a random sample of the pool, the picks and the known negatives.
    Tensor pool;
    Tensor positives;
    Tensor negatives;
    /// [images, heads]: 1 where a head learns from a pick, or from a negative.
    Tensor learnsPositives;
    Tensor learnsNegatives;
    /// The share of the pool that is positive.
    double prior = 0;
    std::uint64_t seed = 0;
};

} // namespace kindred
