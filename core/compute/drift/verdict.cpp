#include "compute/drift/verdict.h"

#include "compute/metrics/significance.h"

#include <algorithm>
#include <cmath>
#include <vector>

namespace kindred {

double tailPValue(std::span<const float> reference, std::span<const float> pool)
{
    constexpr double kTail = 0.03;
    std::vector<float> all(reference.begin(), reference.end());
    all.insert(all.end(), pool.begin(), pool.end());
    std::ranges::sort(all);
    const float cut = all[static_cast<std::size_t>(kTail * static_cast<double>(all.size()))];
    const auto inTail = [cut](float score) { return score <= cut; };
    return fisherExact(std::ranges::count_if(pool, inTail), std::ranges::count_if(all, inTail),
                       std::ssize(pool), std::ssize(all));
}

double driftPValue(std::span<const float> reference, std::span<const float> pool)
{
    return std::min(1.0, 2 * std::min(tailPValue(reference, pool), mannWhitney(reference, pool).p));
}

Verdict withShare(Verdict verdict, const Prior& estimate)
{
    Prior& share = verdict.share;
    if (verdict.drift()) {
        share.value = std::max(share.value, estimate.value);
        share.low = std::max(share.low, estimate.low);
    }
    if (verdict.answer != Verdict::Answer::TooFew) {
        share.high = std::max(share.value, estimate.high);
    }
    return verdict;
}

} // namespace kindred
