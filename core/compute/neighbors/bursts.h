#pragma once

// Near-copies, such as the frames of a burst. Two rows are near-copies if they are much closer to
// each other than either is to its wider neighborhood, so a burst of up to 31 is found, while a
// dense class is left apart.

#include "compute/neighbors/neighbors.h"

namespace kindred {

/// Near-copies must also be this near, as
/// unit rows. Else a rare and distinct class would pass for a burst.
constexpr double kNearCopyDistance = 0.35;

/// The first row of each row's burst, for a few `points` whose wider neighborhoods lie in `pool`.
std::vector<std::int64_t> burstsAmong(const Tensor& points, const Tensor& pool);

} // namespace kindred
