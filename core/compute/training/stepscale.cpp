#include "compute/training/stepscale.h"

#include "compute/metrics/metrics.h"

#include <algorithm>
#include <cmath>

namespace kindred {

void rescale(Step& step, double slope, double intercept)
{
    const auto scaled = [slope](float value) { return static_cast<float>(slope * value); };
    const auto moved = [&](float value) { return static_cast<float>(slope * value + intercept); };
    if (step.model.back().kind != Layer::Kind::Linear || step.model.back().bias.values.empty()) {
        step.model.push_back({.weight = {1, 1, {1}}, .bias = {1, 1, {0}}});
    }
    Layer& last = step.model.back();
    std::ranges::transform(last.weight.values, last.weight.values.begin(), scaled);
    last.bias.values[0] = moved(last.bias.values[0]);
    std::ranges::transform(step.logits, step.logits.begin(), moved);
}

void lowerBelowHalf(Step& step, double highest)
{
    constexpr double kJustBelow = -0.125;
    rescale(step, 1, std::min(0.0, kJustBelow - highest));
}

bool cutsAt(const Step& step, double share)
{
    return std::abs(positiveRate(step.logits, 0.5) - share) <=
           0.02 * share + 2 / static_cast<double>(step.logits.size());
}

} // namespace kindred
