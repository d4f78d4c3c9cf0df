#include "compute/metrics/interval.h"

#include <algorithm>
#include <cmath>

namespace kindred {
namespace {

constexpr double kDeviate = 1.959964;

double wilsonLow(double share, double n)
{
    const double pull = kDeviate * kDeviate / n;
    return (share + pull / 2 - std::sqrt(pull * share * (1 - share) + pull * pull / 4)) /
           (1 + pull);
}

/// The least r at which (1 - r) part - r rest may be 0.
double lowestShare(const Interval& part, const Interval& rest)
{
    double low = 0;
    double high = 1;
    for (int halving = 0; halving < 40; ++halving) {
        const double r = (low + high) / 2;
        const double margin =
            std::hypot((1 - r) * (part.value - part.low), r * (rest.high - rest.value));
        ((1 - r) * part.value - r * rest.value > margin ? low : high) = r;
    }
    return rest.high == 0 ? 1 : low;
}

} // namespace

Interval countFromSample(double hits, double checked, double size)
{
    if (checked >= size) {
        return {hits, hits, hits};
    }
    const double effective = checked * (size - 1) / (size - checked);
    const auto fewest = [&](double count) {
        const double corrected = 2 * count <= checked ? std::max(0.0, count - 0.5) : count;
        return std::max(count, size * wilsonLow(corrected / checked, effective));
    };
    return {size * hits / checked, fewest(hits), size - fewest(checked - hits)};
}

Interval sumOf(std::span<const Interval> parts)
{
    double sum = 0;
    double below = 0;
    double above = 0;
    for (const Interval& part : parts) {
        sum += part.value;
        below = std::hypot(below, part.value - part.low);
        above = std::hypot(above, part.high - part.value);
    }
    return {sum, sum - below, sum + above};
}

Interval shareOf(const Interval& part, const Interval& rest)
{
    const double value = rest.value > 0 ? part.value / (part.value + rest.value) : 1;
    return {value, std::min(value, lowestShare(part, rest)),
            std::max(value, 1 - lowestShare(rest, part))};
}

} // namespace kindred
