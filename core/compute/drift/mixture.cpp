#include "compute/drift/mixture.h"

#include "compute/priors/curves.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <ranges>

namespace kindred {
namespace {

constexpr int kShares = 200;
/// A shifted image's p-value has the density a p^(a - 1). These values of a run from a shift that
/// leaves the reference far behind to one with an AUC of two thirds.
constexpr int kShapes = 16;
constexpr double kMinShape = 0.002;
constexpr double kMaxShape = 0.5;

/// How many of the pool lie in each gap between the reference's scores, from the most shifted gap
/// on.
std::map<std::int64_t, double> countByGap(std::span<const float> reference,
                                          std::span<const float> pool)
{
    std::vector<float> sorted(reference.begin(), reference.end());
    std::ranges::sort(sorted);
    std::map<std::int64_t, double> counts;
    for (const float score : pool) {
        ++counts[std::ranges::upper_bound(sorted, score) - sorted.begin()];
    }
    return counts;
}

} // namespace

Mixture fitMixture(std::span<const float> reference, std::span<const float> pool)
{
    const auto counts = countByGap(reference, pool);
    const auto gaps = static_cast<double>(reference.size() + 1);
    const auto size = static_cast<double>(pool.size());
    // The gaps are themselves a sample, so the pool says less than its size would.
    const double weight = gaps / (gaps + size);
    std::vector<std::vector<double>> densities;
    std::vector<double> shares;
    std::vector<double> logWeights;
    for (int shape = 0; shape < kShapes; ++shape) {
        const double a = kMinShape * std::pow(kMaxShape / kMinShape, shape / (kShapes - 1.0));
        std::vector<double>& ofShifted = densities.emplace_back();
        for (const std::int64_t gap : counts | std::views::keys) {
            const auto start = static_cast<double>(gap);
            ofShifted.push_back(gaps *
                                (std::pow((start + 1) / gaps, a) - std::pow(start / gaps, a)));
        }
        for (int step = 1; step <= kShares; ++step) {
            const double share = shares.emplace_back(static_cast<double>(step) / kShares);
            // Without this preference for small shares, a faint shift of all would fit any pool.
            double sum = -std::log(share);
            for (const auto [density, count] :
                 std::views::zip(ofShifted, counts | std::views::values)) {
                sum += weight * count * std::log(std::lerp(1, density, share));
            }
            logWeights.push_back(sum);
        }
    }
    const std::vector<double> weights = weightsFromLogs(logWeights);
    const auto quantile = [&](double part) { return weightedQuantile(shares, weights, part); };
    Mixture mixture{{quantile(0.5), quantile(0.05), quantile(0.95), Prior::Source::Estimated}};
    for (const auto [place, count] : std::views::enumerate(counts | std::views::values)) {
        double shifted = 0;
        for (std::size_t i = 0; i < weights.size(); ++i) {
            const double density = densities[i / kShares][place];
            shifted += weights[i] * shares[i] * density / std::lerp(1, density, shares[i]);
        }
        mixture.likely += shifted >= 0.5 ? std::llround(count) : 0;
    }
    return mixture;
}

} // namespace kindred
