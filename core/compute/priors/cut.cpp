#include "compute/priors/cut.h"

#include "compute/metrics/interval.h"
#include "compute/priors/curves.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <ranges>

namespace kindred {
namespace {

/// Picks are chosen by one person for one look, so each counts for less than a random one.
constexpr double kPickWeight = 0.8;
/// The share of picks that may rank anywhere, such as mistakes.
constexpr double kStrayPicks = 0.03;
/// Picks may come from only about this share of the wanted images, at the top of the ranking.
constexpr std::array kNarrowShares{0.4, 0.12, 0.04, 0.012};

/// How far to trust what is assumed. The cut takes the usual case, and ranges allow for the rest.
struct Caution {
    double chanceOfNarrowPicks = 0;
    double weightOfPrior = 1;
};
constexpr Caution kUsual{0.03, 1};
constexpr Caution kWary{0.5, 0.4};

/// The weight that a range leaves out at each end. No curve is as flat as some real rankings are,
/// so the ROC's range leaves out very little at its low end.
struct Tails {
    double low = 0;
    double high = 0;
};
constexpr Tails kShareTails{0.05, 0.04};
constexpr Tails kRocTails{0.01, 0.02};

constexpr std::int64_t kMinAnswersToCalibrate = 10;
constexpr std::array kQuestionQuantiles{0.38, 0.62, 0.15, 0.85};

/// The evidence's weights in each bin.
struct Tally {
    std::vector<double> picks;
    std::vector<double> rejects;
    std::vector<double> wanted;
    std::vector<double> unwanted;
    /// The wanted answers that share their group with no other pick. A ranking may have
    /// put any other forward only because it had learned from that group, so its held-out rank is
    /// no fair place for it.
    std::vector<double> loneWanted;
};

std::vector<double> weightsByBin(const ScoreBins& bins, const std::vector<Ranked>& images)
{
    std::vector<double> weights(bins.size());
    for (const Ranked& image : images) {
        weights[bins.atRank(image.rank)] += image.weight;
    }
    return weights;
}

std::vector<Ranked> loneAmong(std::vector<Ranked> images)
{
    std::erase_if(images, [](const Ranked& image) { return image.sharesGroup; });
    return images;
}

/// The logs of the chance of the picks' ranks: as a fair sample, and then for each narrow share.
std::array<double, kNarrowShares.size() + 1>
logChancesOfPicks(const ScoreBins& bins, const Curve& curve, const std::vector<double>& picks)
{
    std::array<double, kNarrowShares.size() + 1> sums{};
    double above = 0;
    for (const auto [bin, chance, weight] : std::views::zip(bins.all(), curve.chance, picks)) {
        const double density = chance / curve.share;
        const double below = above + density * bin.share;
        for (std::size_t kind = 0; weight > 0 && kind < sums.size(); ++kind) {
            const double narrow = kind == 0 ? 0 : kNarrowShares.at(kind - 1);
            const double favour =
                kind == 0 ? 1 : narrow * (1 + narrow) / ((narrow + above) * (narrow + below));
            sums.at(kind) +=
                kPickWeight * weight * std::log(std::lerp(density * favour, 1.0, kStrayPicks));
        }
        above = below;
    }
    return sums;
}

/// The log of the chance of all the evidence but the picks.
double logChanceOfRest(const Curve& curve, const Tally& tally, const CutEvidence& evidence)
{
    const auto hits = static_cast<double>(evidence.sample.hits);
    const auto misses = static_cast<double>(evidence.sample.size) - hits;
    double sum = logChanceOfAnswers(curve, tally.wanted, tally.unwanted) +
                 hits * std::log(curve.share) + misses * std::log1p(-curve.share);
    for (const auto [chance, weight] : std::views::zip(curve.chance, tally.rejects)) {
        if (weight > 0) {
            sum += kPickWeight * weight *
                   std::log(std::lerp((1 - chance) / (1 - curve.share), 1.0, kStrayPicks));
        }
    }
    const double unexplained = static_cast<double>(evidence.known) -
                               curve.share * static_cast<double>(evidence.logits.size());
    return sum - 3 * std::max(0.0, unexplained);
}

/// The candidate curves, with their weights under each caution.
class Posterior {
public:
    explicit Posterior(const CutEvidence& evidence)
        : m_bins(evidence.logits), m_curves(candidateCurves(m_bins))
    {
        const Tally tally{
            weightsByBin(m_bins, evidence.picks), weightsByBin(m_bins, evidence.rejects),
            weightsByBin(m_bins, evidence.wanted), weightsByBin(m_bins, evidence.unwanted),
            weightsByBin(m_bins, loneAmong(evidence.wanted))};
        for (const Curve& curve : m_curves) {
            const auto ofPicks = logChancesOfPicks(m_bins, curve, tally.picks);
            const double peak = std::ranges::max(ofPicks);
            const double fair = std::exp(ofPicks.front() - peak);
            const double narrow =
                std::transform_reduce(ofPicks.begin() + 1, ofPicks.end(), 0.0, std::plus(),
                                      [peak](double value) { return std::exp(value - peak); }) /
                kNarrowShares.size();
            const double rest = peak + logChanceOfRest(curve, tally, evidence);
            const auto logWeight = [&](const Caution& caution) {
                return rest + caution.weightOfPrior * curve.logPrior +
                       std::log(std::lerp(fair, narrow, caution.chanceOfNarrowPicks));
            };
            m_usual.push_back(logWeight(kUsual));
            m_wary.push_back(logWeight(kWary));
            m_doubting.push_back(m_wary.back());
            if (tally.loneWanted != tally.wanted) {
                m_doubting.back() += logChanceOfAnswers(curve, tally.loneWanted, tally.unwanted) -
                                     logChanceOfAnswers(curve, tally.wanted, tally.unwanted);
            }
        }
        m_usual = weightsFromLogs(m_usual);
        m_wary = weightsFromLogs(m_wary);
        m_doubting = weightsFromLogs(m_doubting);
        dropNegligible();
    }

    const ScoreBins& bins() const { return m_bins; }

    /// Gives the last bin above the best cut, and fills in what may be lost and where to ask.
    std::size_t chooseCut(Cut& cut) const
    {
        std::vector<double> expected(m_bins.size());
        std::vector<double> bestEnds;
        double expectedBest = 0;
        for (const auto [curve, weight] : std::views::zip(m_curves, m_usual)) {
            double found = 0;
            std::pair<double, double> best;
            for (const auto [bin, chance, sum] :
                 std::views::zip(m_bins.all(), curve.chance, expected)) {
                found += chance * bin.share;
                const double f1 = 2 * found / (bin.end + curve.share);
                sum += weight * f1;
                best = std::max(best, {f1, bin.end});
            }
            expectedBest += weight * best.first;
            bestEnds.push_back(best.second);
        }
        const auto chosen = std::ranges::max_element(expected);
        cut.expectedLoss = expectedBest - *chosen;
        for (const double part : kQuestionQuantiles) {
            cut.questions.push_back(weightedQuantile(bestEnds, m_usual, part));
        }
        return chosen - expected.begin();
    }

    Prior share() const
    {
        std::vector<double> shares;
        std::ranges::transform(m_curves, std::back_inserter(shares), &Curve::share);
        const Interval range = estimateOf(shares, kShareTails);
        return {range.value,
                std::min(range.low, weightedQuantile(shares, m_doubting, kShareTails.low)),
                range.high, Prior::Source::Estimated};
    }

    RocBand roc() const
    {
        RocBand band{{bandFalseRates(), {}, 0}};
        std::vector<std::vector<double>> trueRates(band.roc.falsePositiveRate.size());
        std::vector<double> areas;
        for (const Curve& curve : m_curves) {
            const Roc own = rocOf(curve);
            areas.push_back(own.auc);
            for (const auto [falseRate, column] :
                 std::views::zip(band.roc.falsePositiveRate, trueRates)) {
                column.push_back(trueRateAt(own, falseRate));
            }
        }
        for (const std::vector<double>& column : trueRates) {
            const Interval rate = estimateOf(column, kRocTails);
            band.roc.truePositiveRate.push_back(rate.value);
            band.low.push_back(rate.low);
            band.high.push_back(rate.high);
        }
        const Interval area = estimateOf(areas, kRocTails);
        band.roc.auc = area.value;
        band.aucLow = area.low;
        band.aucHigh = area.high;
        return band;
    }

    /// The chance of being wanted in each bin, over all curves.
    std::vector<double> meanChances() const
    {
        std::vector<double> means(m_bins.size());
        for (const auto [curve, weight] : std::views::zip(m_curves, m_usual)) {
            for (const auto [mean, chance] : std::views::zip(means, curve.chance)) {
                mean += weight * chance;
            }
        }
        return means;
    }

private:
    /// Most curves are ruled out, and would only cost time.
    void dropNegligible()
    {
        constexpr double kNegligible = 1e-6;
        std::size_t kept = 0;
        for (std::size_t i = 0; i < m_curves.size(); ++i) {
            if (std::max({m_usual[i], m_wary[i], m_doubting[i]}) > kNegligible) {
                std::swap(m_curves[kept], m_curves[i]);
                m_usual[kept] = m_usual[i];
                m_doubting[kept] = m_doubting[i];
                m_wary[kept++] = m_wary[i];
            }
        }
        m_curves.resize(kept);
        m_usual.resize(kept);
        m_wary.resize(kept);
        m_doubting.resize(kept);
    }

    /// From a value for each curve. The range always holds the median.
    Interval estimateOf(const std::vector<double>& values, const Tails& tails) const
    {
        const double median = weightedQuantile(values, m_usual, 0.5);
        return {median, std::min(median, weightedQuantile(values, m_wary, tails.low)),
                std::max(median, weightedQuantile(values, m_wary, 1 - tails.high))};
    }

    Roc rocOf(const Curve& curve) const
    {
        Roc roc{{0}, {0}, 0};
        for (const auto [bin, chance] : std::views::zip(m_bins.all(), curve.chance)) {
            const double moreTrue = bin.share * chance / curve.share;
            const double moreFalse = bin.share * (1 - chance) / (1 - curve.share);
            roc.auc =
                std::min(1.0, roc.auc + moreFalse * (roc.truePositiveRate.back() + moreTrue / 2));
            roc.truePositiveRate.push_back(std::min(1.0, roc.truePositiveRate.back() + moreTrue));
            roc.falsePositiveRate.push_back(roc.falsePositiveRate.back() + moreFalse);
        }
        return roc;
    }

    ScoreBins m_bins;
    std::vector<Curve> m_curves;
    std::vector<double> m_usual;
    std::vector<double> m_wary;
    /// As wary, but with only the lone ones of the wanted answers.
    std::vector<double> m_doubting;
};

/// Platt's scaling: the slope and intercept of the logistic curve nearest to `chances`. Each round
/// is a step of Newton's method, shortened where it is long.
std::pair<double, double> fitLogistic(const ScoreBins& bins, const std::vector<double>& chances)
{
    constexpr int kRounds = 100;
    constexpr double kRidge = 1e-9;
    double slope = 0;
    double intercept = 0;
    for (int round = 0; round < kRounds; ++round) {
        std::array<double, 2> gradient{};
        std::array<double, 3> curvature{kRidge, 0, kRidge};
        for (const auto [bin, chance] : std::views::zip(bins.all(), chances)) {
            const double fitted = 1 / (1 + std::exp(-slope * bin.score - intercept));
            const double error = bin.share * (chance - fitted);
            const double weight = bin.share * fitted * (1 - fitted);
            gradient = {gradient[0] + error * bin.score, gradient[1] + error};
            curvature = {curvature[0] + weight * bin.score * bin.score,
                         curvature[1] + weight * bin.score, curvature[2] + weight};
        }
        const double determinant = curvature[0] * curvature[2] - curvature[1] * curvature[1];
        const double bySlope =
            (curvature[2] * gradient[0] - curvature[1] * gradient[1]) / determinant;
        const double byIntercept =
            (curvature[0] * gradient[1] - curvature[1] * gradient[0]) / determinant;
        const double length = std::max(1.0, std::hypot(bySlope, byIntercept));
        slope += bySlope / length;
        intercept += byIntercept / length;
    }
    // The fit is to standard scores, and the result is to act on logits.
    const ScoreBins::Bin& top = bins.all().front();
    const ScoreBins::Bin& bottom = bins.all().back();
    const double onLogits = slope * (top.score - bottom.score) / (top.meanLogit - bottom.meanLogit);
    return {onLogits, slope * top.score + intercept - onLogits * top.meanLogit};
}

} // namespace

CutEstimate estimateCut(const CutEvidence& evidence)
{
    const Posterior posterior(evidence);
    CutEstimate estimate{{}, posterior.share()};
    Cut& cut = estimate.cut;
    const double cutLogit = posterior.bins()[posterior.chooseCut(cut)].cutBelow;
    const std::int64_t wanted = std::ssize(evidence.wanted) + evidence.sample.hits;
    cut.answers =
        std::ssize(evidence.wanted) + std::ssize(evidence.unwanted) + evidence.sample.size;
    if (evidence.wantsRoc) {
        cut.roc = posterior.roc();
    }
    if (evidence.sample.size > 0) {
        estimate.prior.source = Prior::Source::Sampled;
    }
    // The curves give the expected share, and the pool's own count varies about that.
    Prior& prior = estimate.prior;
    const double noise =
        std::sqrt(prior.value * (1 - prior.value) / static_cast<double>(evidence.logits.size()));
    prior.low = std::min(prior.low, prior.value - noise);
    prior.high = std::clamp(prior.value + noise, prior.high, 1.0);
    const double known =
        static_cast<double>(evidence.known) / static_cast<double>(evidence.logits.size());
    for (double* share : {&prior.value, &prior.low, &prior.high}) {
        *share = std::max(*share, known);
    }
    estimate.intercept = -cutLogit;
    if (cut.answers >= kMinAnswersToCalibrate && wanted > 0 && wanted < cut.answers &&
        posterior.bins().size() > 1) {
        cut.calibrated = true;
        std::tie(estimate.slope, estimate.intercept) =
            fitLogistic(posterior.bins(), posterior.meanChances());
        estimate.threshold =
            scoreOf(static_cast<float>(estimate.slope * cutLogit + estimate.intercept));
    }
    return estimate;
}

} // namespace kindred
