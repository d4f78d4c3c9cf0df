#include "compute/drift/bursts.h"

#include "compute/neighbors/neighbors.h"

#include <algorithm>
#include <numeric>

namespace kindred {
namespace {

constexpr std::int64_t kNeighborhood = 32;
constexpr double kCloseness = 0.5;
/// Rounding leaves equal unit rows about this far apart.
constexpr double kRounding = 2e-3;

} // namespace

std::optional<std::vector<std::int64_t>> findBursts(const Tensor& points,
                                                    const std::stop_token& stop)
{
    const std::int64_t size = points.size(0);
    const auto nearest =
        nearestNeighbors(points, std::clamp<std::int64_t>(size / 2, 1, kNeighborhood), stop);
    if (!nearest) {
        return std::nullopt;
    }
    const Tensor reach = (kCloseness * nearest->distances.select(1, -1)).clamp_min(kRounding);
    const Tensor close =
        nearest->distances <= at::minimum(reach.unsqueeze(1), reach.take(nearest->indices));
    const auto rows = toIndices(close.nonzero().select(1, 0));
    const auto others = toIndices(nearest->indices.masked_select(close));

    std::vector<std::int64_t> first(size);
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
    for (std::int64_t row = 0; row < size; ++row) {
        first[row] = firstOf(row);
    }
    return first;
}

} // namespace kindred
