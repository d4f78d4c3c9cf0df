#include "compute/priors/prior.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <vector>

namespace kindred {
namespace {

constexpr double kAssumed = 0.05;
constexpr double kHighestBound = 0.99;
constexpr double kTail = 0.05;
/// The normal deviate that leaves that tail.
constexpr double kTailDeviate = 1.645;
/// Wider, for a cut that was chosen because its ratio came out low.
constexpr double kChosenCutDeviate = 2.33;

/// The largest k for which k or fewer of n fair coins land heads with a chance within kTail. The
/// median then lies between the sorted values k and n - 1 - k. Under five values, that is all.
std::size_t intervalIndex(std::size_t n)
{
    double logChance = -static_cast<double>(n) * std::numbers::ln2;
    double total = std::exp(logChance);
    std::size_t k = 0;
    for (;; ++k) {
        logChance += std::log(static_cast<double>(n - k) / static_cast<double>(k + 1));
        total += std::exp(logChance);
        if (total > kTail) {
            return k;
        }
    }
}

} // namespace

Prior priorFromRanks(std::span<const float> ranks, std::int64_t poolSize, std::int64_t known)
{
    const double floor = static_cast<double>(known) / static_cast<double>(poolSize);
    const auto bounded = [&](double value) {
        return std::min(std::max(value, floor), kHighestBound);
    };
    if (ranks.size() < kMinPicksToHoldOut) {
        return {bounded(kAssumed), bounded(0), bounded(1), Prior::Source::Assumed};
    }
    std::vector<double> sorted(ranks.begin(), ranks.end());
    std::ranges::sort(sorted);
    const std::size_t last = sorted.size() - 1;
    const std::size_t k = intervalIndex(sorted.size());
    const double twiceMedian = sorted[last / 2] + sorted[(last + 1) / 2];
    const auto picks = static_cast<double>(ranks.size());
    const double value = twiceMedian * picks / (picks + 2);
    // The pool's positives are a sample too, which moves every rank alike.
    const double poolError = kTailDeviate / std::sqrt(value * static_cast<double>(poolSize));
    const auto factor = [&](double rank) {
        return std::exp(std::hypot(std::log(2 * rank / twiceMedian), poolError));
    };
    return {bounded(value), bounded(value / factor(sorted[k])),
            bounded(value * factor(sorted[last - k])), Prior::Source::Estimated};
}

Prior priorWithSample(const Prior& before, const SampleCount& sample, double floor)
{
    constexpr int kPoints = 4000;
    // Hand picks are no random sample, so their estimate is never trusted more than this.
    constexpr double kMinSpread = 0.5;
    const double spread =
        std::max(kMinSpread, std::log(before.high / before.low) / (2 * kTailDeviate));
    const auto shareAt = [&](std::ptrdiff_t i) {
        return std::pow(std::min(floor, kHighestBound),
                        1 - (static_cast<double>(i) + 0.5) / kPoints);
    };
    std::vector<double> mass;
    for (int i = 0; i < kPoints; ++i) {
        const double share = shareAt(i);
        const double t = std::log(share / before.value) / spread;
        mass.push_back(-2 * std::log1p(t * t / 3) +
                       static_cast<double>(sample.hits) * std::log(share) +
                       static_cast<double>(sample.size - sample.hits) * std::log1p(-share));
    }
    const double peak = std::ranges::max(mass);
    double total = 0;
    for (double& point : mass) {
        point = total += std::exp(point - peak);
    }
    const auto quantile = [&](double part) {
        return shareAt(std::ranges::lower_bound(mass, part * total) - mass.begin());
    };
    return {quantile(0.5), quantile(kTail), quantile(1 - kTail), Prior::Source::Sampled};
}

Prior priorFromBestBin(std::span<const float> positives, std::span<const float> pool)
{
    const auto descending = [](std::span<const float> scores) {
        std::vector<float> sorted(scores.begin(), scores.end());
        std::ranges::sort(sorted, std::greater());
        return sorted;
    };
    const auto shareFrom = [](const std::vector<float>& sorted, float cut) {
        const auto end = std::ranges::upper_bound(sorted, cut, std::greater());
        return static_cast<double>(end - sorted.begin()) / static_cast<double>(sorted.size());
    };
    const std::vector<float> p = descending(positives);
    const std::vector<float> u = descending(pool);
    const auto nP = static_cast<double>(p.size());
    const auto nU = static_cast<double>(u.size());
    const double error = std::sqrt(std::log(40) / (2 * nP)) + std::sqrt(std::log(40) / (2 * nU));
    const float cut = std::ranges::min(
        p, {}, [&](float c) { return (shareFrom(u, c) + 1.01 * error) / shareFrom(p, c); });
    const double qP = shareFrom(p, cut);
    const double qU = shareFrom(u, cut);
    const double value = qU / qP;
    // A share of 0 or 1 is not certain, so each variance is that of two more images, one each way.
    const auto variance = [](double share, double n) {
        const double adjusted = (share * n + 1) / (n + 2);
        return adjusted * (1 - adjusted) / (n + 2);
    };
    const double margin =
        kChosenCutDeviate * std::sqrt(variance(qU, nU) + value * value * variance(qP, nP)) / qP;
    const auto bounded = [](double share) { return std::clamp(share, 0.0, 1.0); };
    return {bounded(value), bounded(value - margin), bounded(value + margin),
            Prior::Source::Estimated};
}

} // namespace kindred
