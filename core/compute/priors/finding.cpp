#include "compute/priors/finding.h"

#include "compute/networks/layers.h"

#include <numeric>

namespace kindred {
namespace {

/// The like of the picks is absent if the pool's best is under this share of a pick's likeness.
constexpr double kAbsentLikeness = 0.8;
/// Picks at random have a mean rank of a half.
constexpr double kChanceRank = 0.42;
/// A pool is of many kinds if the mean cosine of two images is under the first of these. Under the
/// second, it is if their cosines about the pool's mean also deviate by the third.
constexpr double kDiverseCosine = 0.25;
constexpr double kMixedCosine = 0.48;
constexpr double kMixedDeviation = 0.22;
/// Picks have something in common if their mean cosine exceeds the pool's by this much.
constexpr double kCoherence = 0.06;
constexpr std::int64_t kEnoughRows = 500;

/// The cosines of all pairs of `rows`, which are at length 1.
Tensor cosinesAmong(const Tensor& rows)
{
    const Tensor cosines = rows.mm(rows.t());
    return cosines.masked_select(at::ones_like(cosines).triu(1).to(at::kBool));
}

/// Whether every other image of the pool is far less like the picks than they are like each other.
bool isAbsent(const FeatureSpace& space, const Picks& picks)
{
    const Tensor fair = space.positives().slice(0, 0, std::min(picks.fair, kEnoughRows));
    const Tensor groups = at::tensor(picks.groups).slice(0, 0, fair.size(0)).to(fair.device());
    // Each pick is compared with the mean of the picks of other groups.
    const Tensor others = unitRows(groups.unsqueeze(1).ne(groups).to(at::kFloat).mm(fair));
    const Tensor ofPicks = (others * fair).sum(1);
    Tensor ofPool = space.pool().mv(others.mean(0));
    for (const auto& [row, pick] : picks.inPool) {
        ofPool[row].fill_(-1);
    }
    const auto best = ofPool.max().item<double>();
    return best < kAbsentLikeness * ofPicks.median().item<double>() &&
           best < ofPicks.quantile(0.1).item<double>();
}

/// Picks that rank no better than chance may also mean that the whole pool is wanted. Then the pool
/// is of one kind.
bool haveNothingInCommon(const TrainingInput& input, const FeatureSpace& space, const Picks& picks,
                         std::span<const float> ranks)
{
    if (beatChance(ranks)) {
        return false;
    }
    const auto meanCosine = [](const Features& rows) {
        return cosinesAmong(*mapRows(rows.first(kEnoughRows), at::kCPU, unitRows))
            .mean()
            .item<double>();
    };
    const double ofPool = meanCosine(input.pool);
    // The frames of fixed cameras differ by their backgrounds, even if all show what is wanted.
    const bool scenes = 2 * countGroups(input.poolGroups, input.pool.rows()) < input.pool.rows();
    const bool diverse = ofPool < kDiverseCosine ||
                         (ofPool < kMixedCosine &&
                          cosinesAmong(space.pool().slice(0, 0, kEnoughRows)).std().item<double>() >
                              kMixedDeviation);
    return diverse && !scenes &&
           meanCosine(Features(picks.features).first(picks.fair)) < ofPool + kCoherence;
}

} // namespace

bool beatChance(std::span<const float> heldOutRanks)
{
    return std::reduce(heldOutRanks.begin(), heldOutRanks.end()) <
           kChanceRank * static_cast<double>(heldOutRanks.size());
}

Cut::Finding findingOf(const TrainingInput& input, const FeatureSpace& space, const Picks& picks,
                       std::span<const float> heldOutRanks)
{
    if (isAbsent(space, picks)) {
        return Cut::Finding::Absent;
    }
    return haveNothingInCommon(input, space, picks, heldOutRanks.first(picks.fair))
               ? Cut::Finding::NothingInCommon
               : Cut::Finding::Found;
}

} // namespace kindred
