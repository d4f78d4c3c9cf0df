#include "compute/metrics/significance.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <vector>

namespace kindred {
namespace {

double logChoose(std::int64_t n, std::int64_t k)
{
    double sum = 0;
    for (std::int64_t i = 0; i < std::min(k, n - k); ++i) {
        sum += std::log(static_cast<double>(n - i) / static_cast<double>(i + 1));
    }
    return sum;
}

} // namespace

RankTest mannWhitney(std::span<const float> higher, std::span<const float> lower)
{
    std::vector<float> all(higher.begin(), higher.end());
    all.insert(all.end(), lower.begin(), lower.end());
    std::ranges::sort(all);
    double ties = 0;
    for (auto first = all.begin(); first != all.end();) {
        const auto end = std::upper_bound(first, all.end(), *first);
        const auto count = static_cast<double>(end - first);
        ties += count * (count * count - 1);
        first = end;
    }
    const auto m = static_cast<double>(higher.size());
    const auto n = static_cast<double>(lower.size());
    double wins = -m * m / 2;
    for (const float value : higher) {
        const auto equal = std::ranges::equal_range(all, value);
        wins +=
            static_cast<double>((equal.begin() - all.begin()) + (equal.end() - all.begin())) / 2;
    }
    const double variance = m * n / 12 * (m + n + 1 - ties / ((m + n) * (m + n - 1)));
    if (higher.empty() || lower.empty() || all.front() == all.back()) {
        return {};
    }
    const double z = (wins - m * n / 2 - 0.5) / std::sqrt(variance);
    return {wins / (m * n), std::erfc(z / std::numbers::sqrt2) / 2};
}

double fisherExact(std::int64_t hits, std::int64_t drawn, std::int64_t marked, std::int64_t total)
{
    const std::int64_t others = total - marked;
    const std::int64_t most = std::min(drawn, marked);
    if (hits <= std::max<std::int64_t>(0, drawn - others) || hits > most) {
        return hits > most ? 0 : 1;
    }
    double logChance =
        logChoose(marked, hits) + logChoose(others, drawn - hits) - logChoose(total, drawn);
    double chance = std::exp(logChance);
    for (std::int64_t k = hits; k < most; ++k) {
        logChance += std::log(static_cast<double>((marked - k) * (drawn - k)) /
                              static_cast<double>((k + 1) * (others - drawn + k + 1)));
        chance += std::exp(logChance);
    }
    return std::min(chance, 1.0);
}

} // namespace kindred
