#include "compute/sort/sorter.h"

#include "compute/metrics/interval.h"
#include "compute/networks/layers.h"
#include "compute/sort/classheads.h"
#include "compute/sort/clusters.h"
#include "compute/sort/contest.h"
#include "compute/training/heads.h"
#include "compute/try.h"

namespace kindred {
namespace {

constexpr double kLogitsInDeviation = 4;
/// An answer that lies farther below a class's cut than this says nothing about that cut.
constexpr float kAnswerReach = 1.5;
/// With so many answers near a class's cut, they count as much as its picks in the low end of its
/// range.
constexpr double kAnswersToTrust = 3;
constexpr double kManyImages = 1e6;

/// What the examples say of each class's cut, without its logits. `unanswered` [rows, classes] are
/// the scores from before the answers were fitted, which would all lie on the right side.
std::vector<CutEvidence> evidenceOfClasses(const SortInput& input, const SortSpace& space,
                                           const ClassAnchors& anchors, const Tensor& unanswered)
{
    const auto ofSample = [&](const Tensor& all) {
        return enoughRows(all.slice(0, 0, space.sampleSize()));
    };
    const Matrix contest = contested(toMatrix(unanswered), input.overlap);
    const Matrix margins = toMatrix(viewOf(contest).index_select(0, space.exampleRows()));
    const Matrix answerRanks = toMatrix(ranksIn(ofSample(viewOf(contest)), viewOf(margins)));
    const Matrix pickRanks = toMatrix(ranksIn(ofSample(anchors.scores), anchors.heldOut));
    const Matrix weights = toMatrix(anchors.heldOutWeights);

    std::vector<CutEvidence> classes(input.targets.cols);
    for (std::int64_t k = 0; k < input.targets.cols; ++k) {
        for (std::int64_t example = 0; example < input.targets.rows; ++example) {
            const float target = input.targets.row(example)[k];
            const bool steered = input.images.steered.contains(example);
            if (!steered && weights.row(example)[k] > 0) {
                classes[k].picks.push_back({pickRanks.row(example)[k], weights.row(example)[k]});
            } else if (steered && target == 1) {
                classes[k].wanted.push_back({answerRanks.row(example)[k]});
            } else if (steered && target == 0 && margins.row(example)[k] > -kAnswerReach) {
                classes[k].unwanted.push_back({answerRanks.row(example)[k]});
            }
        }
    }
    return classes;
}

/// The least part of a class's images that likely belong to it. Until there are answers, the only
/// sign of that is how many held-out picks rank among those images. `share` is the part of the pool
/// that they make up.
double leastPrecision(const CutEvidence& evidence, double share)
{
    double found = 0;
    double picks = 0;
    for (const Ranked& pick : evidence.picks) {
        found += pick.rank <= share ? pick.weight : 0;
        picks += pick.weight;
    }
    const auto answers = static_cast<double>(evidence.wanted.size() + evidence.unwanted.size());
    return std::lerp(picks > 0 ? countFromSample(found, picks, kManyImages).low / kManyImages : 0,
                     1.0, answers / (answers + kAnswersToTrust));
}

/// Each class's count is the images that it takes, and its range comes from the evidence.
std::vector<CutEstimate> estimateCounts(const std::vector<CutEvidence>& classes,
                                        const Matrix& logits, bool overlap, std::int64_t sampleSize)
{
    const Matrix contest = contested(logits, overlap);
    const Matrix byClass = toMatrix(viewOf(contest).slice(0, 0, sampleSize).t());
    std::vector<CutEstimate> estimates(classes.size());
    inParallel(std::ssize(classes), [&](std::int64_t k) {
        CutEvidence evidence = classes[k];
        evidence.logits = byClass.row(k);
        evidence.wantsRoc = false;
        const CutEstimate estimate = estimateCut(evidence);
        const double share = positiveRate(evidence.logits, 0.5);
        estimates[k] = {estimate.cut,
                        {share,
                         std::min(share * leastPrecision(evidence, share), estimate.prior.low),
                         std::max(share, estimate.prior.high), Prior::Source::Estimated}};
        estimates[k].cut.calibrated = false;
    });
    return estimates;
}

/// The model of the heads, and its logits for the whole pool.
Sorted sortedBy(const ClassHeads& heads, const SortInput& input, const SortSpace& space,
                const ClassAnchors& anchors)
{
    const TrainingInput& images = input.images;
    const FeatureSpace& features = space.features();
    Sorted sorted{.model = features.model(kLogitsInDeviation * heads.weight.t(),
                                          kLogitsInDeviation * heads.bias),
                  .learnedFrom = space.sampleSize(),
                  .search = space.search()};
    Tensor logits =
        (space.sampleSize() == images.pool.rows()
             ? forward({sorted.model.back()}, features.pool().slice(0, 0, space.sampleSize()))
             : forward(sorted.model, images.pool, images.device))
            .cpu();
    if (heads.onHeats.defined()) {
        const Tensor onHeats = kLogitsInDeviation * kDeviationsInHeat * heads.onHeats.t();
        sorted.patchModel = anchors.patchModel;
        sorted.patchModel.join = {linearLayer(at::cat({at::eye(onHeats.size(0)), onHeats}, 1),
                                              at::zeros_like(heads.bias))};
        sorted.peaks = anchors.ofPool.peaks;
        const Tensor heats = at::tensor(anchors.ofPool.heats).view(logits.sizes());
        logits = forward(sorted.patchModel.join, at::cat({logits, heats}, 1));
    }
    sorted.logits = toMatrix(logits);
    return sorted;
}

Result<Sorted> sortOrThrow(const SortInput& input, const std::stop_token& stop)
{
    const at::NoGradGuard noGradient;
    const auto space = SortSpace::create(input, stop);
    if (!space) {
        return stopped();
    }
    TRY_ASSIGN(const ClassAnchors anchors, anchorClasses(input, *space, stop));
    if (stop.stop_requested()) {
        return stopped();
    }
    const ClassHeads fromPool = learnFromPool(input, *space, anchors);
    const Tensor unanswered = fromPool.scores(*space, anchors);
    Sorted sorted = sortedBy(learnFromAnswers(input, *space, anchors, fromPool, unanswered), input,
                             *space, anchors);
    if (!viewOf(sorted.logits).isfinite().all().item<bool>()) {
        return failure("The features do not tell these images apart, so they cannot be sorted.");
    }
    sorted.cuts = estimateCounts(evidenceOfClasses(input, *space, anchors, unanswered),
                                 sorted.logits, input.overlap, space->sampleSize());
    sorted.clusters = clustersOfNone(*space, sorted.logits);
    return sorted;
}

} // namespace

Result<Sorted> sortImages(const SortInput& input, const std::stop_token& stop)
{
    if (input.images.pool.rows() < 2 || input.targets.cols < 1) {
        return failure("Sorting needs a class with an example, and two images in the pool.");
    }
    return guarded([&] { return sortOrThrow(input, stop); });
}

} // namespace kindred
