#include "compute/patches/baglearner.h"

#include "compute/networks/layers.h"
#include "compute/patches/bagproblem.h"
#include "compute/patches/pickparts.h"
#include "compute/training/heads.h"

#include <ranges>

namespace kindred {
namespace {

/// An image's heat is the mean of so many of its patches.
constexpr int kHottestPatches = 4;
/// A pick stands for the mean of so many, which it chooses anew in each of a few rounds.
constexpr std::int64_t kPatchesOfPick = 16;
constexpr int kLocatingRounds = 3;
constexpr std::int64_t kWhiteningPatches = 20'000;
/// In mean eigenvalues.
constexpr double kWhiteningRidge = 1;
constexpr std::int64_t kBagsLearnedFrom = 1500;
constexpr std::int64_t kMaxFrames = 12;
/// Later picks are not compared with their frames, which takes far longer than all else about them.
constexpr std::int64_t kMaxPicksWithFrames = 50;
constexpr std::size_t kMaxNegatives = 1000;
/// The most of the negatives' mean that is taken from the picks'.
constexpr double kNegativesWeight = 0.5;

/// Patches less the pool's mean, and whitened. They are not scaled again, since a defect is a long
/// vector.
class PatchSpace {
public:
    explicit PatchSpace(const Bags& pool)
    {
        const Matrix sample =
            pool.sample(std::min(kWhiteningPatches, pool.rows() * pool[0].size()));
        m_mean = viewOf(sample).mean(0);
        const auto [variances, axes] =
            at::linalg_eigh(scatterOf(viewOf(sample), m_mean) / sample.rows);
        m_whitening =
            axes / (variances.clamp_min(0) + kWhiteningRidge * variances.mean() + 1e-12).sqrt();
    }

    const Tensor& mean() const { return m_mean; }
    Tensor whitened(const Tensor& patches) const { return (patches - m_mean).matmul(m_whitening); }
    /// The same directions, as they act on patches that are not whitened.
    Tensor unwhitened(const Tensor& directions) const { return directions.matmul(m_whitening.t()); }

private:
    Tensor m_mean;
    Tensor m_whitening;
};

/// The other images of a pick's group that are most like it.
std::vector<const Bag*> framesNear(const TrainingInput& input, std::int64_t row)
{
    std::vector<std::int64_t> mates;
    for (std::int64_t other = 0; other < std::ssize(input.poolGroups); ++other) {
        if (other != row && input.poolGroups[other] == input.poolGroups[row]) {
            mates.push_back(other);
        }
    }
    if (mates.empty()) {
        return {};
    }
    const Tensor own = unitRows(blockOf(input.pool, row, row + 1, at::kCPU))[0];
    const Tensor likeness = *mapRows(input.pool.chosen(mates), at::kCPU,
                                     [&](const Tensor& block) { return unitRows(block).mv(own); });
    std::vector<const Bag*> frames;
    for (const std::int64_t mate :
         toIndices(std::get<1>(likeness.topk(std::min(kMaxFrames, std::ssize(mates)))))) {
        frames.push_back(&input.patches->pool[mates[mate]]);
    }
    return frames;
}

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

/// [heads, parts, d], whitened. `directions` is [heads, parts, d], or [heads, 1, d] for all alike.
Tensor bestOfEach(const PatchSpace& space, const std::vector<Part>& parts, const Tensor& directions,
                  std::int64_t count)
{
    const Tensor each = space.unwhitened(directions).expand({-1, std::ssize(parts), -1});
    const Tensor means = at::empty(each.sizes());
    inParallel(std::ssize(parts), [&](std::int64_t i) {
        means.select(1, i).copy_(parts[i].meanOfBest(each.select(1, i), count));
    });
    return space.whitened(means);
}

/// [heads, d]: the sum of the `rows` [heads, n, d] that each head `learns` [n, heads] from.
Tensor sumLearned(const Tensor& rows, const Tensor& learns)
{
    return (rows * learns.t().unsqueeze(2)).sum(1);
}

/// [heads, picks, d]. Each pick turns to those of its patches that are most like the other picks.
Tensor locatePicks(const PatchSpace& space, const std::vector<Part>& parts, const Tensor& learns)
{
    std::vector<Tensor> means(parts.size());
    inParallel(std::ssize(parts), [&](std::int64_t i) { means[i] = parts[i].mean(); });
    Tensor located = space.whitened(at::stack(means)).expand({learns.size(1), -1, -1});
    for (int round = 0; round < kLocatingRounds; ++round) {
        // A lone pick has only itself to go by.
        const Tensor others = parts.size() == 1 ? located
                                                : sumLearned(located, learns).unsqueeze(1) -
                                                      located * learns.t().unsqueeze(2);
        located = bestOfEach(space, parts, others, kPatchesOfPick);
    }
    return located;
}

/// [n, heads]: the first `heldOut` rows are left out by the later heads in turn.
Tensor learnsInTurn(std::int64_t rows, std::int64_t heldOut, std::int64_t heads)
{
    const Tensor row = at::arange(rows).unsqueeze(1);
    return (row.ge(heldOut) |
            (row % std::max<std::int64_t>(1, heads - 1) + 1).ne(at::arange(heads)))
        .to(at::kFloat);
}

/// [bags, heads], for directions that act on plain patches. It fills in the peaks of head 0 if
/// `peaks` has room for them.
Tensor heatsAlong(const Tensor& directions, const Bags& bags, const std::stop_token& stop,
                  std::span<Spot> peaks = {})
{
    constexpr std::int64_t kBlock = 64;
    const Matrix rows = toMatrix(directions);
    Matrix heats = Matrix::zeros(bags.rows(), rows.rows);
    forBlocks(bags.rows(), kBlock, at::kCPU, stop, [&](std::int64_t first, std::int64_t end) {
        for (std::int64_t row = first; row < end; ++row) {
            const Matrix products = bags[row].project(rows);
            for (std::int64_t head = 0; head < rows.rows; ++head) {
                heats.row(row)[head] = meanOfHighest(products.row(head), kHottestPatches);
            }
            if (!peaks.empty()) {
                peaks[row] = peakOf(bags[row], products.row(0));
            }
        }
    });
    return viewOf(heats).clone();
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
    problem.anchors = sumLearned(problem.positives, problem.learnsPositives) /
                      problem.learnsPositives.sum(0).unsqueeze(1);
    problem.negatives = bestOfEach(space, unwanted, problem.anchors.unsqueeze(1), kHottestPatches);
    // A few negatives count for less than many.
    problem.anchors -= kNegativesWeight * sumLearned(problem.negatives, problem.learnsNegatives) /
                       (problem.learnsNegatives.sum(0).unsqueeze(1) + 3);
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
