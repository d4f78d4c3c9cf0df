#include "compute/patches/baglearner.h"

#include "compute/networks/layers.h"
#include "compute/patches/bagproblem.h"
#include "compute/patches/patchanchors.h"
#include "compute/training/heads.h"

#include <ranges>

namespace kindred {
namespace {

constexpr std::int64_t kBagsLearnedFrom = 1500;
constexpr std::size_t kMaxNegatives = 1000;
std::vector<Part> partsOfPicks(const TrainingInput& input, const Picks& picks)
{
    std::map<std::int64_t, std::int64_t> rowInPool;
    for (const auto& [row, positive] : input.picksInPool) {
        rowInPool.emplace(positive, row);
    }
    const PatchInput& patches = *input.patches;
    std::vector<Part> parts(picks.rows.size());
    inParallel(std::ssize(parts), [&](std::int64_t pick) {
        // Of a burst of picks, one with boxes says the most.
        std::int64_t positive = picks.rows[pick];
        for (std::int64_t other = 0;
             other < std::ssize(picks.keptAs) && patches.positiveBoxes[positive].empty(); ++other) {
            positive = picks.keptAs[other] == pick && !patches.positiveBoxes[other].empty()
                           ? other
                           : positive;
        }
        const bool framed = pick < kMaxPicksWithFrames && rowInPool.contains(positive);
        parts[pick] = wantedPart(patches.positives[positive], patches.positiveBoxes[positive],
                                 framed ? framesNear(input, rowInPool.at(positive))
                                        : std::vector<const Bag*>());
    });
    return parts;
}

/// The known negatives, in the order of their corrections, and then every unwanted box.
std::vector<Part> partsNotWanted(const TrainingInput& input,
                                 std::vector<std::int64_t>& negativeRows)
{
    const PatchInput& patches = *input.patches;
    std::vector<Part> parts;
    for (const Correction& correction : input.steering.corrections) {
        // A later answer must leave the earlier steps as they were.
        if (correction.label == Label::Negative && correction.fromStep == 0 &&
            parts.size() < kMaxNegatives) {
            negativeRows.push_back(correction.row);
            parts.push_back(wholeOf(patches.pool[correction.row]));
        }
    }
    for (const auto& [row, boxes] : patches.poolBoxes) {
        std::ranges::move(unwantedParts(patches.pool[row], boxes), std::back_inserter(parts));
    }
    for (std::int64_t row = 0; row < patches.positives.rows(); ++row) {
        std::ranges::move(unwantedParts(patches.positives[row], patches.positiveBoxes[row]),
                          std::back_inserter(parts));
    }
    return parts;
}

/// [n, heads]: the first `heldOut` rows are left out by the later heads in turn.
Tensor learnsInTurn(std::int64_t rows, std::int64_t heldOut, std::int64_t heads)
{
    const Tensor row = at::arange(rows).unsqueeze(1);
    return (row.ge(heldOut) |
            (row % std::max<std::int64_t>(1, heads - 1) + 1).ne(at::arange(heads)))
        .to(at::kFloat);
}

/// The prior as the anchors' held-out picks give it, lowered since too high a one does more harm.
double priorOfBags(const PatchSpace& space, const BagProblem& problem, const TrainingInput& input,
                   const Picks& picks)
{
    if (input.prior) {
        return *input.prior;
    }
    std::vector<float> ranks;
    if (picks.canHoldOut(picks.fair)) {
        const Tensor directions = space.unwhitened(problem.anchors);
        const Tensor ofPool =
            (problem.pool * problem.anchors.unsqueeze(1)).sum(2).t() + directions.mv(space.mean());
        const Tensor ofPicks =
            heatsAlong(directions, input.patches->positives.chosen(picks.rows), {});
        ranks = toVector((ranksIn(ofPool, ofPicks) * (1 - problem.learnsPositives))
                             .sum(1)
                             .slice(0, 0, picks.fair));
    }
    const auto count = static_cast<double>(picks.rows.size());
    return priorFromRanks(ranks, problem.pool.size(1), 1).value * count / (count + 4);
}

BagProblem bagProblemOf(const PatchSpace& space, const std::vector<Part>& wanted,
                        const std::vector<Part>& unwanted, std::int64_t knownNegatives,
                        const TrainingInput& input, const Picks& picks)
{
    BagProblem problem;
    problem.seed = input.seed;
    problem.learnsPositives = foldsOfPicks(std::ssize(wanted), picks.groups, kPickFolds);
    problem.learnsNegatives =
        learnsInTurn(std::ssize(unwanted), knownNegatives, problem.learnsPositives.size(1));
    problem.positives = locatePicks(space, wanted, problem.learnsPositives);
    problem.anchors = meanOfPicks(problem.positives, problem.learnsPositives);
    problem.negatives = bestOfEach(space, unwanted, problem.anchors.unsqueeze(1), kHottestPatches);
    problem.anchors -= pullOfNegatives(problem.negatives, problem.learnsNegatives);
    std::vector<Part> sample;
    for (std::int64_t row = 0; row < std::min(kBagsLearnedFrom, input.pool.rows()); ++row) {
        sample.push_back(wholeOf(input.patches->pool[row]));
    }
    problem.pool = bestOfEach(space, sample, problem.anchors.unsqueeze(1), kHottestPatches);
    problem.prior = priorOfBags(space, problem, input, picks);
    return problem;
}

} // namespace

std::optional<LearnedBags> learnBags(const BagMethod& method, const Options& options,
                                     const TrainingInput& input, const Picks& picks,
                                     const std::stop_token& stop)
{
    const Bags& pool = input.patches->pool;
    const PatchSpace space(pool);
    const std::vector<Part> wanted = partsOfPicks(input, picks);
    std::vector<std::int64_t> negativeRows;
    const std::vector<Part> unwanted = partsNotWanted(input, negativeRows);
    const BagProblem problem =
        bagProblemOf(space, wanted, unwanted, std::ssize(negativeRows), input, picks);
    const Matrix fitted = method.fitBags(problem, options);
    const Tensor directions = space.unwhitened(viewOf(fitted));

    LearnedBags learned{{}, {{}, std::vector<Spot>(pool.rows())}};
    learned.located = 2 * std::ranges::count_if(wanted, &Part::located) >= std::ssize(wanted);
    const Tensor ofPool = heatsAlong(directions, pool, stop, learned.ofPool.peaks);
    if (stop.stop_requested()) {
        return std::nullopt;
    }
    // Each head's heats are put on head 0's scale by their mean and deviation in the pool.
    const Tensor means = ofPool.mean(0);
    const Tensor deviations = ofPool.std(0).clamp_min(1e-12);
    const auto heldOut = [&](const Tensor& heats, const Tensor& learns) {
        return (((heats - means) / deviations * deviations[0] + means[0]) * (1 - learns)).sum(1);
    };
    const bool holdsOut = directions.size(0) > 1;
    const Tensor ofPicks =
        holdsOut ? heldOut(heatsAlong(directions, input.patches->positives.chosen(picks.rows), {}),
                           problem.learnsPositives)
                 : Tensor();
    // A usual image's best patches are cold, unless most images are wanted, and a pick's are hot.
    const Tensor main = ofPool.select(1, 0);
    const Tensor hot =
        holdsOut ? at::maximum(ofPicks.median(), main.quantile(0.9)) : main.quantile(0.97);
    const Tensor cold = at::minimum(main.median(), (directions[0].dot(space.mean()) + hot) / 2);
    const Tensor span = (hot - cold).clamp_min(1e-6);
    learned.model = {{linearLayer(directions[0] / span, -cold / span)}, kHottestPatches};
    learned.ofPool.heats = toVector((main - cold) / span);
    if (holdsOut) {
        learned.ofHeldOutPicks = toVector((ofPicks - cold) / span);
        const Tensor ofNegatives =
            heldOut(ofPool.index_select(0, indexTensor(negativeRows, ofPool)),
                    problem.learnsNegatives.slice(0, 0, std::ssize(negativeRows)));
        for (const auto [row, heat] :
             std::views::zip(negativeRows, toVector((ofNegatives - cold) / span))) {
            learned.ofHeldOutNegatives[row] = heat;
        }
    }
    return learned;
}

} // namespace kindred
