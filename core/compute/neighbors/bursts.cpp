#include "compute/neighbors/bursts.h"

#include <algorithm>
#include <array>
#include <numeric>

namespace kindred {
namespace {

/// The size of the wider neighborhood.
constexpr std::int64_t kNeighborhood = 32;
constexpr double kCloseness = 0.5;

/// `wider` [N] is the distance from each row to the edge of its wider neighborhood.
std::vector<std::int64_t> joinClose(const Nearest& nearest, const Tensor& wider)
{
    const Tensor reach = (kCloseness * wider).clamp(kRoundingDistance, kNearCopyDistance);
    // Few pairs are close from even one side, so only those are looked at from the other.
    const Tensor pairs = nearest.distances.le(reach.unsqueeze(1)).nonzero();
    const std::array<at::indexing::TensorIndex, 2> place{pairs.select(1, 0), pairs.select(1, 1)};
    const Tensor partners = nearest.indices.index(place);
    const Tensor close = nearest.distances.index(place) <= reach.take(partners);
    const auto rows = toIndices(pairs.select(1, 0).masked_select(close));
    const auto others = toIndices(partners.masked_select(close));

    std::vector<std::int64_t> first(wider.size(0));
    std::ranges::iota(first, 0);
    const auto firstOf = [&](std::int64_t row) {
        while (first[row] != row) {
            row = first[row] = first[first[row]];
        }
        return row;
    };
    for (std::size_t i = 0; i < rows.size(); ++i) {
        const auto [low, high] = std::minmax({firstOf(rows[i]), firstOf(others[i])});
        first[high] = low;
    }
    for (std::int64_t row = 0; row < std::ssize(first); ++row) {
        first[row] = firstOf(row);
    }
    return first;
}

} // namespace

std::vector<std::int64_t> burstsAmong(const Tensor& points, const Tensor& pool)
{
    const std::int64_t k = std::clamp<std::int64_t>(pool.size(0) / 2, 1, kNeighborhood);
    const Nearest nearest = *nearestIn(points, points, k + 1);
    // Searching the pool is the slow part, and most points have no other near them.
    const Tensor crowded = nearest.distances.le(kNearCopyDistance).sum(1).gt(1).nonzero().flatten();
    const Tensor wider = points.new_zeros(points.size(0));
    if (crowded.numel() > 0) {
        wider.index_copy_(
            0, crowded,
            nearestIn(pool, points.index_select(0, crowded), k + 1)->distances.select(1, -1));
    }
    return joinClose(nearest, wider);
}

} // namespace kindred
