#include "compute/audit/plan.h"

#include <algorithm>
#include <cmath>
#include <random>
#include <ranges>
#include <set>

namespace kindred {

AuditPlan AuditPlan::stratify(std::span<const std::int64_t> ranked, std::int64_t above,
                              std::uint64_t seed)
{
    // Misses gather just below the threshold. Past that, more strata would only widen the interval.
    const std::int64_t size = std::ssize(ranked);
    const std::int64_t near = std::max({above, size / 100, std::int64_t{20}});
    std::vector<std::int64_t> ends{above / 2, above, above + near};
    if (above + 6 * near < size / 4) {
        ends.push_back(above + 6 * near);
    }
    ends.push_back(size);

    std::mt19937_64 random(seed);
    AuditPlan plan;
    std::int64_t first = 0;
    for (const std::int64_t wanted : ends) {
        if (const std::int64_t end = std::min(wanted, size); end > first) {
            plan.strata.emplace_back(ranked.begin() + first, ranked.begin() + end);
            std::ranges::shuffle(plan.strata.back(), random);
            first = end;
        }
    }
    return plan;
}

void AuditPlan::draw(std::int64_t count, std::uint64_t seed)
{
    const std::set drawn(checks.begin(), checks.end());
    std::vector<std::size_t> taken;
    std::size_t left = 0;
    for (const auto& stratum : strata) {
        taken.push_back(
            std::ranges::count_if(stratum, [&](auto image) { return drawn.contains(image); }));
        left += stratum.size() - taken.back();
    }
    const auto claim = [&](std::size_t i) {
        const double root = std::sqrt(strata[i].size());
        return taken[i] == strata[i].size() ? 0 : root / (static_cast<double>(taken[i]) + 0.01);
    };
    for (; count > 0 && left > 0; --count, --left) {
        const auto next = std::ranges::max(std::views::iota(0UZ, strata.size()), {}, claim);
        checks.push_back(strata[next][taken[next]++]);
    }
    std::ranges::shuffle(std::span(checks).subspan(drawn.size()),
                         std::mt19937_64(seed + checks.size()));
}

} // namespace kindred
