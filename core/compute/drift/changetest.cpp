#include "compute/drift/changetest.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <ranges>

namespace kindred {
namespace {

/// A measure is counted in so many bins, in steps of the reference's spread around its median.
constexpr int kValueBins = 512;
constexpr double kBinsInSpread = 16;
constexpr double kBinOfMedian = 64;
constexpr std::size_t kMaxRecentGroups = 500;
/// So many outlying files among so many latest ones raise an alarm by themselves.
constexpr std::int64_t kOutlyingToAlarm = 10;
constexpr std::size_t kFilesLookedBack = 20;

/// Each bet says that one of these shares of the stream has changed, and that half of those images
/// have a p-value under about one of these depths.
constexpr std::array kChangedShares{0.95, 0.6, 0.25, 0.05};
constexpr std::array kChangeDepths{0.003, 0.015, 0.07, 0.3};
constexpr int kBets = kChangedShares.size() * kChangeDepths.size();
/// The bet that a stream which is far from everything would win: 95% at a depth of 0.07.
constexpr int kBetOnAll = 2;

/// Ties, and the image itself, make its p-value a range. It is uniform over all if nothing has
/// changed.
struct PValueRange {
    double low = 0;
    double high = 1;
};

PValueRange pValueAmong(const std::vector<double>& counts, int bin)
{
    const double above = std::reduce(counts.begin() + bin + 1, counts.end());
    const double all = std::reduce(counts.begin(), counts.end()) + 1;
    return {above / all, (above + counts[bin] + 1) / all};
}

/// The mean over that range of the bet's density, which is 1 - s + s q (1 + q) / (q + p)^2.
double payoffOf(int bet, const PValueRange& p)
{
    const double share = kChangedShares.at(bet / kChangeDepths.size());
    const double depth = kChangeDepths.at(bet % kChangeDepths.size());
    return std::lerp(1.0, depth * (1 + depth) / ((depth + p.low) * (depth + p.high)), share);
}

bool isOutlying(std::int64_t entry)
{
    return entry > 0;
}

} // namespace

ChangeTest::ChangeTest(const std::vector<Measure>& measures, double imagesPerFalseAlarm)
    : m_threshold(imagesPerFalseAlarm),
      m_start{.bets = std::vector<ChangeState::Bet>(kBets * measures.size())}
{
    for (const auto& [usual, weights] : measures) {
        std::vector<float> sorted = usual;
        std::ranges::sort(sorted);
        const double median = sorted[sorted.size() / 2];
        m_scales.push_back({median, std::max({sorted[sorted.size() * 9 / 10] - median,
                                              std::abs(median) / 50, 1e-6})});
        std::vector<double>& counts = m_start.counts.emplace_back(kValueBins);
        for (const auto [value, weight] : std::views::zip(usual, weights)) {
            counts[m_scales.back().binOf(value)] += weight;
        }
    }
}

int ChangeTest::Scale::binOf(float value) const
{
    return static_cast<int>(std::clamp(kBinOfMedian + kBinsInSpread * (value - median) / spread,
                                       0.0, kValueBins - 1.0));
}

bool ChangeTest::accepts(const ChangeState& state) const
{
    const auto isBin = [&](const ChangeState::Tested& tested) {
        return tested.bin >= 0 && tested.bin < kValueBins && tested.measure >= 0 &&
               tested.measure < std::ssize(m_scales);
    };
    return std::ranges::equal(state.counts, m_start.counts, {}, std::ranges::size,
                              std::ranges::size) &&
           state.bets.size() == m_start.bets.size() && std::ranges::all_of(state.recent, isBin) &&
           (!state.alarm || (state.alarm->bet >= 0 && state.alarm->bet < std::ssize(state.bets)));
}

void ChangeTest::placeBets(const Observation& observation, ChangeState& state) const
{
    for (int measure = 0; measure < std::ssize(m_scales); ++measure) {
        const int bin = m_scales[measure].binOf(observation.values[measure]);
        const PValueRange p = pValueAmong(state.counts[measure], bin);
        for (int index = 0; index < kBets; ++index) {
            ChangeState::Bet& bet = state.bets[measure * kBets + index];
            const double payoff = payoffOf(index, p);
            bet.evidence = (bet.evidence + 1) * payoff;
            bet.began = bet.cusum > 0 ? bet.began : observation.image;
            bet.cusum = std::max(0.0, bet.cusum + std::log(payoff));
        }
        ++state.counts[measure][bin];
        state.recent.push_back({observation.image, measure, bin});
        if (state.recent.size() > kMaxRecentGroups * m_scales.size()) {
            state.recent.pop_front();
        }
    }
}

double ChangeTest::evidenceIn(const ChangeState& state)
{
    if (state.alarm) {
        return std::exp(state.alarm->margin);
    }
    return std::ranges::fold_left(state.bets | std::views::transform(&ChangeState::Bet::evidence),
                                  0.0, std::plus()) /
           static_cast<double>(state.bets.size());
}

ChangeTest::Outcome ChangeTest::raise(ChangeState::Alarm alarm, ChangeState& state) const
{
    // What has changed must not come to count as usual.
    for (; !state.recent.empty() && state.recent.back().image >= alarm.began;
         state.recent.pop_back()) {
        --state.counts[state.recent.back().measure][state.recent.back().bin];
    }
    alarm.margin = std::log(m_threshold);
    state.alarm = alarm;
    state.bets = m_start.bets;
    return Outcome::Alarm;
}

ChangeTest::Outcome ChangeTest::observe(const Observation& observation, ChangeState& state) const
{
    if (observation.outlying) {
        state.outlying.push_back(*observation.outlying ? observation.image : 0);
    }
    if (state.outlying.size() > kFilesLookedBack) {
        state.outlying.pop_front();
    }
    const bool gross = std::ranges::count_if(state.outlying, isOutlying) >= kOutlyingToAlarm;

    if (state.alarm) {
        double& margin = state.alarm->margin;
        if (observation.startsGroup) {
            const auto [measure, bet] = std::div(state.alarm->bet, kBets);
            const int bin = m_scales[measure].binOf(observation.values[measure]);
            margin = std::clamp(
                margin + std::log(payoffOf(bet, pValueAmong(state.counts[measure], bin))), 0.0,
                std::log(m_threshold));
        }
        if (margin > 0 || gross) {
            return Outcome::Nothing;
        }
        state.alarm.reset();
        return Outcome::Recovery;
    }
    if (observation.startsGroup) {
        placeBets(observation, state);
    }
    if (evidenceIn(state) >= m_threshold) {
        const auto best = std::ranges::max_element(state.bets, {}, &ChangeState::Bet::cusum);
        return raise({.began = best->began, .bet = static_cast<int>(best - state.bets.begin())},
                     state);
    }
    return gross ? raise({.outlying = true,
                          .began = *std::ranges::find_if(state.outlying, isOutlying),
                          .bet = kBetOnAll},
                         state)
                 : Outcome::Nothing;
}

} // namespace kindred
