#pragma once

#include <cstdint>
#include <span>

namespace kindred {

struct RankTest {
    /// The chance that a value of the first sample is above one of the second. Ties count half.
    double auc = 0.5;
    /// One-sided: small if the first sample tends to be higher.
    double p = 1;
};

/// Mann and Whitney's test, by the normal approximation with corrections for ties and continuity.
RankTest mannWhitney(std::span<const float> higher, std::span<const float> lower);

/// Fisher's exact test, one-sided: the chance of `hits` or more marked items among `drawn`, when
/// `marked` of `total` are marked.
double fisherExact(std::int64_t hits, std::int64_t drawn, std::int64_t marked, std::int64_t total);

} // namespace kindred
