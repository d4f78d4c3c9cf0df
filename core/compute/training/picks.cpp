#include "compute/training/picks.h"

#include "compute/neighbors/bursts.h"
#include "compute/training/heads.h"

#include <numeric>

namespace kindred {
namespace {

constexpr std::int64_t kPriorFolds = 20;

std::vector<float> fairRanks(const TrainingInput& input, const FeatureSpace& poolSpace,
                             const Picks& picks)
{
    std::vector<std::int64_t> outside(picks.fair);
    std::ranges::iota(outside, 0);
    for (const auto& [row, pick] : picks.inPool) {
        std::erase(outside, pick);
    }
    // Whitening shrinks the images that it was fitted on. Picks that were left out of it would
    // outrank their like in the pool, and the prior would come out low.
    const FeatureSpace space =
        poolSpace.forPositives(input.positives.chosen(picks.rows).first(picks.fair).matrix())
            .withPositives(outside);
    const Tensor learns = learnsFrom(space, picks.groups, kPriorFolds);
    const Heads heads{anchorDirections(space, learns), learns.new_zeros(learns.size(1))};
    return describeHeads(space, heads, learns).heldOutRanks;
}

} // namespace

Picks referenceOf(const TrainingInput& input)
{
    std::vector<std::int64_t> order(input.positives.rows());
    std::ranges::iota(order, 0);
    return {input.positives.matrix(), order, input.picksInPool, input.positives.rows(),
            withoutLargeGroups(input.positiveGroups, input.positives.rows())};
}

Picks picksOf(const TrainingInput& input, const FeatureSpace& space)
{
    std::vector<std::int64_t> order(input.positives.rows());
    std::ranges::iota(order, 0);
    const auto isFair = [&](std::int64_t row) { return !input.steered.contains(row); };
    std::ranges::stable_partition(order, isFair);
    const auto bursts = burstsAmong(
        space.compress(space.forPositives(input.positives.chosen(order).matrix()).positives()),
        space.compressedPool());
    Picks picks;
    std::vector<std::int64_t>& keptAs = picks.keptAs;
    keptAs.resize(order.size());
    for (std::int64_t i = 0; i < std::ssize(order); ++i) {
        keptAs[order[i]] = bursts[i] == i ? std::ssize(picks.rows) : keptAs[order[bursts[i]]];
        if (bursts[i] == i) {
            picks.rows.push_back(order[i]);
        }
    }
    for (const auto& [row, pick] : input.picksInPool) {
        picks.inPool[row] = keptAs[pick];
    }
    picks.features = input.positives.chosen(picks.rows).matrix();
    const GroupIds groups = numberGroups(input.positiveGroups, input.positives.rows());
    for (const std::int64_t row : picks.rows) {
        picks.groups.push_back(groups[row]);
    }
    picks.groups = numberGroups(picks.groups, picks.features.rows);
    picks.fair = std::ranges::count_if(picks.rows, isFair);
    return picks;
}

Prior estimatePrior(const TrainingInput& input, const FeatureSpace& space, const Picks& picks)
{
    const std::int64_t size = input.pool.rows();
    const auto ranks =
        picks.canHoldOut(picks.fair) ? fairRanks(input, space, picks) : std::vector<float>();
    // Whoever runs Find believes that there is at least one more.
    const std::int64_t known = std::ssize(picks.inPool) + 1;
    if (input.sample.size == 0) {
        return priorFromRanks(ranks, size, known);
    }
    return priorWithSample(priorFromRanks(ranks, size, 1), input.sample,
                           static_cast<double>(known) / static_cast<double>(size));
}

} // namespace kindred
