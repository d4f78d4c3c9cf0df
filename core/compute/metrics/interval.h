#pragma once

#include <span>

namespace kindred {

/// An estimate with its 95% interval.
struct Interval {
    double value = 0;
    double low = 0;
    double high = 0;

    bool holds(double truth) const { return low <= truth && truth <= high; }
};

/// How many of `size` things are hits, if `hits` of a random `checked` were. It is Wilson's
/// interval with the finite population correction. The end that faces the rarer outcome also gets
/// the continuity correction, without which one lucky hit would put the truth outside.
Interval countFromSample(double hits, double checked, double size);

/// The sum of independent estimates, by the method of variance estimates recovery (Zou and Donner
/// 2008).
Interval sumOf(std::span<const Interval> parts);

/// part / (part + rest) for two independent counts, by the same method. It is 1 where both are 0.
Interval shareOf(const Interval& part, const Interval& rest);

} // namespace kindred
