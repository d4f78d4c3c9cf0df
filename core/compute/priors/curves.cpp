#include "compute/priors/curves.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <ranges>

namespace kindred {
namespace {

/// The edges are so many even steps of the score, and as many of the root of the rank.
constexpr double kEdgesOfEachKind = 48;
constexpr int kPlaces = 48;
/// In deviations of the pool's scores.
constexpr std::array kWidths{0.07, 0.14, 0.25, 0.42, 0.7, 1.2, 2.2};
constexpr std::array kFloors{0.0, 0.01, 0.04, 0.15, 0.4};
/// Each ceiling scales a whole curve, and is this much less likely than the one before, as a log.
constexpr std::array kCeilings{1.0, 0.4, 0.15};
constexpr double kCeilingCost = 3;
/// The shape of the scores counts as so many independent images, since real heaps are not normal.
constexpr double kShapeWeight = 15;

/// The mean log density of the scores as two normal heaps, where `upper` is each bin's part in the
/// upper heap.
double fitOfTwoHeaps(const ScoreBins& bins, const std::vector<double>& upper)
{
    constexpr double kMinVariance = 0.02;
    struct Heap {
        double share = 1e-12;
        double mean = 0;
        double variance = 0;
    };
    std::array<Heap, 2> heaps;
    for (const auto [bin, part] : std::views::zip(bins.all(), upper)) {
        for (const auto [heap, own] : std::views::zip(heaps, std::array{part, 1 - part})) {
            heap.share += own * bin.share;
            heap.mean += own * bin.share * bin.score;
            heap.variance += own * bin.share * bin.square;
        }
    }
    for (Heap& heap : heaps) {
        heap.mean /= heap.share;
        heap.variance = heap.variance / heap.share - heap.mean * heap.mean + kMinVariance;
    }
    double fit = 0;
    for (const ScoreBins::Bin& bin : bins.all()) {
        double density = 1e-300;
        for (const Heap& heap : heaps) {
            density += heap.share *
                       std::exp(-std::pow(bin.score - heap.mean, 2) / (2 * heap.variance)) /
                       std::sqrt(heap.variance);
        }
        fit += bin.share * std::log(density);
    }
    return fit;
}

/// Adds the curves with this step, one for each floor and ceiling.
void addCurves(const ScoreBins& bins, double place, double width, std::vector<Curve>& curves)
{
    std::vector<double> step;
    double inStep = 1e-12;
    for (const ScoreBins::Bin& bin : bins.all()) {
        step.push_back(1 / (1 + std::exp((place - bin.score) / width)));
        inStep += bin.share * step.back();
    }
    const double ofStep =
        kShapeWeight * fitOfTwoHeaps(bins, step) - std::pow((std::log(width) + 1.1) / 0.7, 2) / 2;
    for (const auto [index, floor] : std::views::enumerate(kFloors)) {
        Curve curve{step, std::min(1 - 1e-9, floor + (1 - floor) * inStep), floor};
        for (double& chance : curve.chance) {
            chance = floor + (1 - floor) * chance;
        }
        // A floor is less likely the more it outweighs the step, and so is a large share.
        curve.logPrior = ofStep - 0.3 * static_cast<double>(index) -
                         1.5 * std::log1p(floor * (1 - inStep) / inStep) -
                         0.3 * std::log(curve.share);
        for (const double ceiling : kCeilings) {
            Curve& scaled = curves.emplace_back(curve);
            scaled.share *= ceiling;
            std::ranges::transform(curve.chance, scaled.chance.begin(),
                                   [ceiling](double chance) { return ceiling * chance; });
            curve.logPrior -= kCeilingCost;
        }
    }
}

} // namespace

ScoreBins::ScoreBins(std::span<const float> logits)
{
    std::vector<double> sorted(logits.begin(), logits.end());
    std::ranges::sort(sorted, std::greater());
    const auto size = static_cast<double>(sorted.size());
    const double mean = std::reduce(sorted.begin(), sorted.end()) / size;
    const double variance =
        std::transform_reduce(sorted.begin(), sorted.end(), 0.0, std::plus(),
                              [mean](double logit) { return std::pow(logit - mean, 2); }) /
        size;
    const double deviation = std::max(1e-9, std::sqrt(variance));
    const double range = std::max(1e-9, sorted.front() - sorted.back());
    const auto cellOf = [&](std::size_t i) {
        return std::pair{std::floor(kEdgesOfEachKind * (sorted.front() - sorted[i]) / range),
                         std::floor(kEdgesOfEachKind * std::sqrt(static_cast<double>(i) / size))};
    };
    std::size_t first = 0;
    Bin sums;
    for (std::size_t i = 0; i < sorted.size(); ++i) {
        const double score = (sorted[i] - mean) / deviation;
        sums.score += score;
        sums.square += score * score;
        const bool last = i + 1 == sorted.size();
        if (last || (sorted[i + 1] < sorted[i] && cellOf(i + 1) != cellOf(first))) {
            const auto count = static_cast<double>(i + 1 - first);
            m_bins.push_back({count / size, static_cast<double>(i + 1) / size, sums.score / count,
                              sums.square / count, mean + deviation * sums.score / count,
                              last ? sorted[i] - 1 : std::midpoint(sorted[i], sorted[i + 1])});
            first = i + 1;
            sums = {};
        }
    }
}

std::size_t ScoreBins::atRank(double rank) const
{
    return std::min<std::size_t>(size() - 1, std::ranges::upper_bound(m_bins, rank, {}, &Bin::end) -
                                                 m_bins.begin());
}

std::size_t ScoreBins::atLogit(double logit) const
{
    return std::min<std::size_t>(
        size() - 1,
        std::ranges::lower_bound(m_bins, logit, std::greater(), &Bin::cutBelow) - m_bins.begin());
}

std::vector<Curve> candidateCurves(const ScoreBins& bins)
{
    // The lowest places make the whole pool wanted.
    const double highest = bins.all().front().score + 0.1;
    const double lowest = bins.all().back().score - 1.5;
    std::vector<Curve> curves;
    for (int place = 0; place < kPlaces; ++place) {
        for (const double width : kWidths) {
            addCurves(bins, std::lerp(highest, lowest, place / (kPlaces - 1.0)), width, curves);
        }
    }
    return curves;
}

std::vector<double> weightsFromLogs(std::span<const double> logs)
{
    const double peak = std::ranges::max(logs);
    std::vector<double> weights(logs.size());
    std::ranges::transform(logs, weights.begin(),
                           [peak](double value) { return std::exp(value - peak); });
    const double total = std::reduce(weights.begin(), weights.end());
    std::ranges::transform(weights, weights.begin(),
                           [total](double weight) { return weight / total; });
    return weights;
}

double weightedQuantile(std::span<const double> values, std::span<const double> weights,
                        double part)
{
    constexpr double kNegligible = 1e-7;
    std::vector<std::pair<double, double>> weighted;
    for (const auto [value, weight] : std::views::zip(values, weights)) {
        if (weight > kNegligible) {
            weighted.emplace_back(value, weight);
        }
    }
    std::ranges::sort(weighted);
    double below = 0;
    for (const auto& [value, weight] : weighted) {
        below += weight;
        if (below >= part) {
            return value;
        }
    }
    return weighted.back().first;
}

double logChanceOfAnswers(const Curve& curve, std::span<const double> wanted,
                          std::span<const double> unwanted)
{
    constexpr double kSlip = 0.005;
    double sum = 0;
    for (const auto [chance, yes, no] : std::views::zip(curve.chance, wanted, unwanted)) {
        if (yes + no > 0) {
            const double answeredYes = std::lerp(kSlip, 1 - kSlip, chance);
            sum += yes * std::log(answeredYes) + no * std::log1p(-answeredYes);
        }
    }
    return sum;
}

} // namespace kindred
