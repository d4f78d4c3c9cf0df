#pragma once

// Near-copies, such as the frames of a burst. Two rows are near-copies if they are much closer to
// each other than either is to its wider neighbourhood, so a burst of up to 31 is found, while a
// dense class is left apart. Each function gives the first row of each row's burst.

#include "compute/neighbors/neighbors.h"

namespace kindred {

/// Near-copies that stand in for each other, in a cell or as picks, must also be this near, as
/// unit rows. Else a rare and distinct class would pass for a burst.
constexpr double kNearCopyDistance = 0.35;

/// The size of the wider neighbourhood among so many points.
std::int64_t neighborhoodOf(std::int64_t points);

/// From each row's wider neighbourhood. No two that are joined lie over `farthest` apart.
std::vector<std::int64_t> burstsFrom(const Nearest& neighborhood, double farthest);

/// For `points` [N, d], at any distance. Empty if stopped.
std::optional<std::vector<std::int64_t>>
findBursts(const Tensor& points, const std::stop_token& stop, Search search = Search::Exact);

/// For a few `points`, within `kNearCopyDistance`, whose wider neighbourhoods lie in `pool`.
std::vector<std::int64_t> burstsAmong(const Tensor& points, const Tensor& pool);

} // namespace kindred
