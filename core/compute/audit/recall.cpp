#include "compute/audit/recall.h"

#include "compute/priors/curves.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <ranges>

namespace kindred {

double thresholdFromCurves(std::span<const AuditImage> images, double wanted)
{
    constexpr double kConfidence = 0.9;
    std::vector<float> logits;
    std::ranges::transform(images, std::back_inserter(logits), &AuditImage::logit);
    const ScoreBins bins(logits);
    std::vector<double> hits(bins.size());
    std::vector<double> misses(bins.size());
    std::vector<double> unlabeled(bins.size());
    double known = 0;
    for (const AuditImage& image : images) {
        const std::size_t bin = bins.atLogit(image.logit);
        known += image.label == Label::Positive ? 1 : 0;
        unlabeled[bin] += isAnswer(image.label) ? 0 : 1;
        if (image.checked && !image.learned) {
            ++(image.label == Label::Positive ? hits : misses)[bin];
        }
    }
    // A few checks cannot rule out a floor, and with one nothing but the whole pool would ever do.
    std::vector<Curve> curves = candidateCurves(bins);
    std::erase_if(curves, [](const Curve& curve) { return curve.floor > 0; });
    std::vector<double> logWeights;
    logWeights.reserve(curves.size());
    for (const Curve& curve : curves) {
        logWeights.push_back(curve.logPrior + logChanceOfAnswers(curve, hits, misses));
    }
    std::vector<double> confidence(bins.size());
    for (const auto [curve, weight] : std::views::zip(curves, weightsFromLogs(logWeights))) {
        const double all = known + std::inner_product(unlabeled.begin(), unlabeled.end(),
                                                      curve.chance.begin(), 1e-9);
        double found = known;
        for (const auto [chance, count, sum] :
             std::views::zip(curve.chance, unlabeled, confidence)) {
            found += chance * count;
            // The images that are missed are a count, with a count's noise.
            const double recall = found / all;
            const double noise = std::sqrt(recall * (1 - recall) / all) + 1e-9;
            sum += weight * std::erfc((wanted - recall) / (noise * std::numbers::sqrt2)) / 2;
        }
    }
    const auto enough =
        std::ranges::find_if(confidence, [](double chance) { return chance >= kConfidence; });
    return enough >= confidence.end() - 1
               ? 0
               : scoreOf(static_cast<float>(bins[enough - confidence.begin()].cutBelow));
}

} // namespace kindred
