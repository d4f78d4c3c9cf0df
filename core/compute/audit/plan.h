#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace kindred {

/// A random sample of images, stratified by rank.
struct AuditPlan {
    /// Each stratum's images, in the random order in which they are drawn.
    std::vector<std::vector<std::int64_t>> strata;
    /// Those drawn so far, in an order that says nothing of their strata.
    std::vector<std::int64_t> checks{};

    /// `ranked` are the images to audit, best first, and the first `above` reach the threshold.
    static AuditPlan stratify(std::span<const std::int64_t> ranked, std::int64_t above,
                              std::uint64_t seed);

    /// Adds up to `count` checks. Strata get them in proportion to the root of their size, whatever
    /// the answers so far, which keeps the estimates unbiased.
    void draw(std::int64_t count, std::uint64_t seed);
};

} // namespace kindred
