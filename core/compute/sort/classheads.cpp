#include "compute/sort/classheads.h"

namespace kindred {
namespace {

/// Where held-out picks cannot say, a class is taken to score this on average.
constexpr double kUsualScore = 3.3;
/// A class is cut at these shares of the mean score of its held-out picks, and of its members.
constexpr double kCutByPicks = 0.7;
constexpr double kCutByMembers = 0.6;
constexpr int kSelfTrainingRounds = 2;
/// Logits for each deviation, in the soft labels of those rounds.
constexpr double kSharpness = 10;
/// Where less than this share of the pool is left without a class, much of that is likely the
/// fringe of the named classes.
constexpr double kUsualShareOfNone = 0.55;
constexpr double kFringeReach = 4;

/// The time grows with the square of this.
constexpr std::int64_t kMaxAnswersFitted = 2000;
constexpr double kAnswerMargin = 0.8;
constexpr double kAnswerCost = 2;
constexpr int kAnswerSteps = 150;
/// With so many answers for each class, what was learned from the pool counts half.
constexpr double kAnswersToHalve = 20;
/// The prior variances of the bias and of a heat's weight, beside 1 for the whole image's score.
constexpr double kBiasVariance = 0.2;
constexpr double kHeatVariance = 0.02;

/// [rows, classes]: each row's chance of each class. The examples have their own.
Tensor softLabels(const SortInput& input, const SortSpace& space, const Tensor& margins)
{
    const Tensor logits = kSharpness * margins;
    // The column of zeros stands for "none of these".
    const Tensor labels = input.overlap
                              ? logits.sigmoid()
                              : at::constant_pad_nd(logits, {0, 1}).softmax(1).slice(1, 0, -1);
    const Tensor targets = viewOf(input.targets);
    const Tensor guessed = labels.index_select(0, space.exampleRows());
    return labels.index_copy(0, space.exampleRows(),
                             at::where(targets.eq(kNoTarget), guessed, targets));
}

/// The mean of each column of `scores`, with `usual` as if it had been seen with `usualWeight`.
Tensor shrunkMean(const Tensor& scores, const Tensor& weights, const Tensor& usual,
                  double usualWeight)
{
    return ((weights * scores).sum(0) + usualWeight * usual) / (weights.sum(0) + usualWeight);
}

/// The dual of a support vector machine with the squared hinge loss, for all classes at once, by
/// accelerated projected gradient steps. All but `kernel` are [answers, classes], and `signs` is 0
/// where there is no target. Returns each answer's signed weight.
Tensor supportWeights(const Tensor& kernel, const Tensor& scores, const Tensor& signs)
{
    const Tensor curvature = kernel.abs().sum(1, true) + 1 / kAnswerCost;
    Tensor weights = at::zeros_like(scores);
    Tensor ahead = weights;
    for (int step = 0; step < kAnswerSteps; ++step) {
        const Tensor shortfall = kAnswerMargin - signs * (scores + kernel.mm(ahead * signs));
        const Tensor next = (ahead + (shortfall - ahead / kAnswerCost) / curvature).clamp_min(0);
        ahead = next + (next - weights) * (step / (step + 3.0));
        weights = next;
    }
    return weights * signs;
}

} // namespace

Tensor ClassHeads::scores(const SortSpace& space, const ClassAnchors& anchors) const
{
    const Tensor ofWhole = space.scoresAlong(weight) + bias;
    return onHeats.defined() ? ofWhole + anchors.heats.mm(onHeats) : ofWhole;
}

ClassHeads learnFromPool(const SortInput& input, const SortSpace& space,
                         const ClassAnchors& anchors)
{
    const auto unseen = [&](const Tensor& all) { return all.index_select(0, space.unseenRows()); };
    const bool withPatches = anchors.heats.defined();
    // A class that fills much of the pool cannot stand far above the pool's mean.
    const Tensor usual =
        enoughRows(unseen(anchors.scores)).quantile(0.995, 0).clamp_max(kUsualScore);
    const Tensor cutByPicks =
        kCutByPicks * shrunkMean(anchors.heldOut, anchors.heldOutWeights, usual, 0.5);

    // Whole images learn their background along with a small thing, so patches keep more say.
    const double keptOfAnchors = withPatches ? 0.7 : 0.3;
    Tensor scores = anchors.scores;
    Tensor cuts = cutByPicks;
    for (int round = 0; round < kSelfTrainingRounds; ++round) {
        const Tensor labels = softLabels(input, space, scores - cuts);
        const Tensor learned = space.scoresAlong(space.directionsFor(labels, 0.2));
        scores = at::lerp(space.standardized(space.diffused(learned, 0.7, 6)), anchors.scores,
                          keptOfAnchors);
        cuts =
            (cutByPicks + kCutByMembers * shrunkMean(unseen(scores), unseen(labels), usual, 5)) / 2;
    }

    // The heads are linear, so they need no neighbors to score a new image.
    ClassHeads heads{
        {}, withPatches ? at::eye(scores.size(1)) / 2 : Tensor(), at::zeros_like(cuts)};
    heads.weight = space.directionsFor(withPatches ? scores - anchors.heats / 2 : scores, 0.02);
    const Tensor fitted = heads.scores(space, anchors);
    heads.bias = (scores - fitted).mean(0) - cuts;
    if (!input.overlap) {
        const Tensor ofNone = unseen(fitted + heads.bias).amax(1).lt(0).to(at::kFloat).mean();
        heads.bias += kFringeReach * (kUsualShareOfNone - ofNone).clamp_min(0);
    }
    return heads;
}

ClassHeads learnFromAnswers(const SortInput& input, const SortSpace& space,
                            const ClassAnchors& anchors, const ClassHeads& heads,
                            const Tensor& scores)
{
    // The examples are in a random order.
    const auto fitted = [](const Tensor& all) { return all.slice(0, 0, kMaxAnswersFitted); };
    const Tensor rows = fitted(space.exampleRows());
    const Tensor targets = fitted(viewOf(input.targets));
    const Tensor examples = fitted(space.features().positives());
    Tensor basis = space.features().whiten(examples.t(), 10);
    basis /= (examples * basis.t()).sum(1).mean().clamp_min(1e-12);
    Tensor kernel = examples.mm(basis).cpu() + kBiasVariance;
    const Tensor heats = heads.onHeats.defined() ? anchors.heats.index_select(0, rows) : Tensor();
    if (heats.defined()) {
        kernel += kHeatVariance * heats.mm(heats.t());
    }

    const double answers =
        static_cast<double>(input.images.steered.size()) / static_cast<double>(input.targets.cols);
    const double kept = kAnswersToHalve / (kAnswersToHalve + answers);
    const Tensor weights = supportWeights(kernel, kept * scores.index_select(0, rows),
                                          (2 * targets - 1) * targets.ne(kNoTarget));
    return {kept * heads.weight + basis.mm(weights.to(basis.device())),
            heats.defined() ? kept * heads.onHeats + kHeatVariance * heats.t().mm(weights)
                            : Tensor(),
            kept * heads.bias + kBiasVariance * weights.sum(0)};
}

} // namespace kindred
