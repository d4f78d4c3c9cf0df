#pragma once

#include "compute/methods/options.h"
#include "compute/patches/bagproblem.h"

namespace kindred::distpu {

/// Trains a correction to each anchor with Dist-PU's objective. Gives directions [heads, d].
Tensor fitBags(const BagProblem& problem, const Options& options);

} // namespace kindred::distpu
