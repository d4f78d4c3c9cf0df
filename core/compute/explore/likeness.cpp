#include "compute/explore/likeness.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace kindred {
namespace {

float dot(std::span<const float> a, std::span<const float> b)
{
    return std::transform_reduce(a.begin(), a.end(), b.begin(), 0.0F);
}

} // namespace

std::vector<float> likenessTo(const Matrix& points, const Matrix& examples)
{
    std::vector<float> sum(points.cols);
    for (std::int64_t row = 0; row < examples.rows; ++row) {
        std::ranges::transform(sum, examples.row(row), sum.begin(), std::plus());
    }
    std::vector<float> likeness(points.rows);
    for (std::int64_t row = 0; row < points.rows; ++row) {
        likeness[row] = dot(points.row(row), sum);
    }
    return likeness;
}

std::vector<std::int64_t> leastAlike(const Matrix& points, std::span<const std::int64_t> candidates,
                                     std::span<const std::int64_t> known, std::size_t count)
{
    std::vector<float> closest(candidates.size(), -INFINITY);
    const auto meet = [&](std::int64_t row) {
        for (std::size_t i = 0; i < candidates.size(); ++i) {
            closest[i] = std::max(closest[i], dot(points.row(candidates[i]), points.row(row)));
        }
    };
    std::ranges::for_each(known, meet);
    std::vector<std::int64_t> chosen;
    while (chosen.size() < std::min(count, candidates.size())) {
        chosen.push_back(std::ranges::min_element(closest) - closest.begin());
        closest[chosen.back()] = INFINITY;
        meet(candidates[chosen.back()]);
    }
    return chosen;
}

} // namespace kindred
