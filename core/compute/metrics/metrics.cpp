#include "compute/metrics/metrics.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace kindred {
namespace {

double ratio(std::int64_t part, std::int64_t whole)
{
    return whole > 0 ? static_cast<double>(part) / static_cast<double>(whole) : 0;
}

/// Extends the curve, and its area by the trapezoid under the new segment.
void addPoint(Roc& roc, double falseRate, double trueRate)
{
    roc.auc +=
        (falseRate - roc.falsePositiveRate.back()) * (trueRate + roc.truePositiveRate.back()) / 2;
    roc.falsePositiveRate.push_back(falseRate);
    roc.truePositiveRate.push_back(trueRate);
}

} // namespace

double scoreOf(float logit)
{
    return 1 / (1 + std::exp(-static_cast<double>(logit)));
}

double logitOf(double score)
{
    return std::log(score) - std::log1p(-score);
}

std::optional<Quality> measure(std::span<const float> logits, std::span<const Label> truth,
                               double threshold, std::span<const double> weights)
{
    struct Known {
        float logit;
        double positive;
        double negative;
    };
    std::vector<Known> known;
    Quality quality;
    double positives = 0;
    double negatives = 0;
    for (std::size_t i = 0; i < logits.size(); ++i) {
        if (isAnswer(truth[i]) && !std::isnan(logits[i])) {
            const double weight = weights.empty() ? 1 : weights[i];
            const bool positive = truth[i] == Label::Positive;
            known.push_back(positive ? Known{logits[i], weight, 0} : Known{logits[i], 0, weight});
            (positive ? positives : negatives) += weight;
            ++(positive ? quality.positives : quality.negatives);
        }
    }
    if (quality.positives == 0 || quality.negatives == 0) {
        return std::nullopt;
    }
    std::ranges::sort(known, std::greater(), &Known::logit);

    quality.roc = {{0}, {0}, 0};
    double hits = 0;
    double slips = 0;
    for (std::size_t i = 0; i < known.size(); ++i) {
        hits += known[i].positive;
        slips += known[i].negative;
        if (i + 1 < known.size() && known[i + 1].logit == known[i].logit) {
            continue;
        }
        const double recall = hits / positives;
        const double precision = hits / (hits + slips);
        quality.averagePrecision += (recall - quality.roc.truePositiveRate.back()) * precision;
        addPoint(quality.roc, slips / negatives, recall);
        if (scoreOf(known[i].logit) >= threshold) {
            quality.precision = precision;
            quality.recall = recall;
            quality.f1 = 2 * hits / (hits + slips + positives);
        }
    }
    return quality;
}

Roc estimateRoc(std::span<const float> ranks, double prior)
{
    std::vector<float> sorted(ranks.begin(), ranks.end());
    std::ranges::sort(sorted);
    Roc roc{{0}, {0}, 0};
    double meanRank = 0;
    for (std::int64_t i = 0; i < std::ssize(sorted); ++i) {
        const double trueRate = ratio(i + 1, std::ssize(sorted));
        const double falseRate = (sorted[i] - prior * trueRate) / (1 - prior);
        const double monotone = std::clamp(falseRate, roc.falsePositiveRate.back(), 1.0);
        addPoint(roc, monotone, roc.truePositiveRate.back());
        addPoint(roc, monotone, trueRate);
        meanRank += sorted[i] / static_cast<double>(sorted.size());
    }
    addPoint(roc, 1, 1);
    // The area under the monotone curve keeps every upward error, so the unbiased form replaces it.
    roc.auc = std::clamp((1 - meanRank - prior / 2) / (1 - prior), 0.0, 1.0);
    return roc;
}

RocBand estimateRocBand(std::span<const float> ranks, const Prior& prior, bool mirror)
{
    constexpr double kDeviate = 1.645;
    constexpr double kMaxPrior = 0.99;
    const auto size = static_cast<double>(ranks.size());
    const auto curveAt = [&](double share) {
        const Roc roc = estimateRoc(ranks, std::min(share, kMaxPrior));
        return mirror ? mirrored(roc) : roc;
    };
    const Roc worst = curveAt(prior.low);
    const Roc likely = curveAt(prior.value);
    const Roc best = curveAt(prior.high);
    const double mean = std::accumulate(ranks.begin(), ranks.end(), 0.0) / size;
    const double variance =
        std::inner_product(ranks.begin(), ranks.end(), ranks.begin(), 0.0) / size - mean * mean;
    const double rest = 1 - std::min(prior.value, kMaxPrior);
    const double error = kDeviate * std::sqrt(std::max(0.0, variance) / size) / rest;
    RocBand band{{bandFalseRates(), {}, likely.auc},
                 {},
                 {},
                 std::max(0.0, worst.auc - error),
                 std::min(1.0, best.auc + error)};
    for (const double falseRate : band.roc.falsePositiveRate) {
        // Mirrored, the ranks measure the false rate, and its error grows as the other class
        // shrinks.
        const auto margin = [&](double trueRate) {
            const double rate = mirror ? falseRate : trueRate;
            return kDeviate * std::sqrt(rate * (1 - rate) / size) / (mirror ? rest : 1);
        };
        const double low = trueRateAt(worst, falseRate);
        const double high = trueRateAt(best, falseRate);
        band.roc.truePositiveRate.push_back(trueRateAt(likely, falseRate));
        band.low.push_back(std::max(0.0, low - margin(low)));
        band.high.push_back(std::min(1.0, high + margin(high)));
    }
    return band;
}

std::vector<double> bandFalseRates()
{
    constexpr int kSteps = 50;
    std::vector<double> rates;
    for (int step = 0; step <= kSteps; ++step) {
        rates.push_back(std::pow(ratio(step, kSteps), 2));
    }
    return rates;
}

double trueRateAt(const Roc& roc, double falseRate)
{
    const std::vector<double>& rates = roc.falsePositiveRate;
    const auto after =
        static_cast<std::size_t>(std::ranges::upper_bound(rates, falseRate) - rates.begin());
    if (after == rates.size()) {
        return 1;
    }
    return std::lerp(roc.truePositiveRate[after - 1], roc.truePositiveRate[after],
                     (falseRate - rates[after - 1]) / (rates[after] - rates[after - 1]));
}

Roc mirrored(const Roc& roc)
{
    Roc other{{}, {}, roc.auc};
    for (std::size_t i = roc.truePositiveRate.size(); i-- > 0;) {
        other.falsePositiveRate.push_back(1 - roc.truePositiveRate[i]);
        other.truePositiveRate.push_back(1 - roc.falsePositiveRate[i]);
    }
    return other;
}

double falseRateAt(const Roc& roc, double trueRate)
{
    const auto reached = std::ranges::lower_bound(roc.truePositiveRate, trueRate);
    return reached == roc.truePositiveRate.end()
               ? 1
               : roc.falsePositiveRate[reached - roc.truePositiveRate.begin()];
}

double positiveRate(std::span<const float> logits, double threshold)
{
    return ratio(std::ranges::count_if(logits, [&](float f) { return scoreOf(f) >= threshold; }),
                 std::ranges::count_if(logits, [](float f) { return !std::isnan(f); }));
}

std::vector<double> scoreHistogram(std::span<const float> logits, int bins)
{
    std::vector<double> counts(bins);
    for (const float logit : logits) {
        if (!std::isnan(logit)) {
            ++counts[std::min(bins - 1, static_cast<int>(scoreOf(logit) * bins))];
        }
    }
    return counts;
}

} // namespace kindred
