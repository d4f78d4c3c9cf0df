#pragma once

#include "compute/training/contrast.h"

namespace kindred {

/// Sorts the pool's shifted images, those with a logit of 0 or more, into at most eight groups by
/// the direction in which they leave the reference. The other rows get -1.
std::vector<int> groupShifted(const Contrast& contrast, const Features& pool,
                              const std::vector<float>& logits);

} // namespace kindred
