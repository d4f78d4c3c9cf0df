#include "compute/explore/likeness.h"

#include "compute/device.h"
#include "compute/networks/layers.h"
#include "compute/ordering.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace kindred {
namespace {

float dot(std::span<const float> a, std::span<const float> b)
{
    float sum = 0;
#pragma omp simd reduction(+ : sum) simdlen(16)
    for (std::size_t i = 0; i < a.size(); ++i) {
        sum += a[i] * b[i];
    }
    return sum;
}

} // namespace

std::vector<std::int64_t> mostAlike(const Features& points, const Matrix& examples,
                                    std::int64_t count)
{
    constexpr std::int64_t kStretch = 8192;
    std::vector<float> sum(points.cols());
    for (std::int64_t row = 0; row < examples.rows; ++row) {
        std::ranges::transform(sum, examples.row(row), sum.begin(), std::plus());
    }
    std::vector<float> likeness(points.rows());
    inParallel(points.rows() / kStretch + 1, [&](std::int64_t stretch) {
        const std::int64_t end = std::min(points.rows(), (stretch + 1) * kStretch);
        for (std::int64_t row = stretch * kStretch; row < end; ++row) {
            likeness[row] = dot(points.floatRow(row), sum);
        }
    });
    return highestFirst(likeness, count);
}

std::vector<std::int64_t> leastAlike(const Features& points,
                                     std::span<const std::int64_t> candidates,
                                     std::span<const std::int64_t> known, std::size_t count)
{
    std::vector<float> closest(candidates.size(), -INFINITY);
    const auto meet = [&](std::int64_t row) {
        for (std::size_t i = 0; i < candidates.size(); ++i) {
            closest[i] =
                std::max(closest[i], dot(points.floatRow(candidates[i]), points.floatRow(row)));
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

Result<std::vector<std::int64_t>> mostAlong(const Features& features,
                                            const std::vector<float>& direction, std::int64_t count)
{
    return guarded([&]() -> Result<std::vector<std::int64_t>> {
        const Model cosine{{.kind = Layer::Kind::Normalize},
                           linearLayer(at::tensor(direction), at::zeros(1))};
        return highestFirst(toVector(forward(cosine, features, Device::Cpu)), count);
    });
}

} // namespace kindred
