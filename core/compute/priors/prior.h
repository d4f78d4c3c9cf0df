#pragma once

#include <cstdint>
#include <span>

namespace kindred {

/// The share of the pool that is positive, and a range for it.
struct Prior {
    enum class Source : std::uint8_t { Given, Estimated, Assumed, Sampled };

    double value = 0;
    double low = 0;
    double high = 0;
    Source source = Source::Given;

    static Prior given(double value) { return {value, value, value, Source::Given}; }
    /// The share of the rest of the pool.
    Prior complement() const { return {1 - value, 1 - high, 1 - low, source}; }
};

/// Fewer picks than this cannot be held out from each other.
constexpr int kMinPicksToHoldOut = 3;

/// Estimates the prior from held-out picks' ranks: for each, the share of the pool that scores
/// above it. A random positive's rank is about uniform on (0, prior), so this is twice the median,
/// times n / (n + 2) since a model from n picks lets some negatives pass them. The 90% range joins
/// the median's order statistics with the pool's own sampling error. With too few ranks it assumes
/// 5%. `known` images of the pool are sure to be positive.
Prior priorFromRanks(std::span<const float> ranks, std::int64_t poolSize, std::int64_t known);

/// The answers to a simple random sample of the pool.
struct SampleCount {
    std::int64_t hits = 0;
    std::int64_t size = 0;

    bool operator==(const SampleCount&) const = default;
};

/// The median and 90% range of the share after `sample`, by Bayes' rule. `before` enters as a
/// Student's t on the log scale, whose heavy tails let the sample overrule it. The share is at
/// least `floor`, which is above 0.
Prior priorWithSample(const Prior& before, const SampleCount& sample, double floor);

/// Best bin estimation (Garg et al. 2021), from out-of-fold scores of hundreds of positives and of
/// the pool. Negatives that score like positives count as positives, so it errs upwards. The range
/// covers sampling error only.
Prior priorFromBestBin(std::span<const float> positives, std::span<const float> pool);

} // namespace kindred
