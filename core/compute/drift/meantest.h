#pragma once

#include "compute/tensors.h"

namespace kindred {

/// A permutation test of whether two sets of independent rows have the same mean. The statistic is
/// the squared distance between the means, less each row's product with itself. It needs no split,
/// so it is the stronger test on small sets. The p-value is at least 0.001.
double meanTest(const Tensor& first, const Tensor& second);

} // namespace kindred
