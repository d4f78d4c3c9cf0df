#include "compute/training/train.h"

#include "compute/blocks.h"
#include "compute/drift/groups.h"
#include "compute/neighbors/neighbors.h"
#include "compute/networks/layers.h"
#include "compute/patches/patchjoin.h"
#include "compute/training/driftcut.h"
#include "compute/training/findcut.h"
#include "compute/training/learner.h"
#include "compute/training/picks.h"
#include "compute/training/poolsample.h"
#include "compute/training/wordscore.h"
#include "compute/try.h"

#include <algorithm>
#include <cmath>

namespace kindred {
namespace {

/// A method needs some negatives to learn from, even where there seem to be none.
constexpr double kMinShiftedShare = 0.01;

Problem problemFor(const TrainingInput& input, const Picks& picks, const Prior& prior)
{
    Problem problem{.task = input.task,
                    .pool = &input.pool,
                    .positives = &picks.features,
                    .picksInPool = picks.inPool,
                    .prior = prior,
                    .steering = input.steering,
                    .seed = input.seed,
                    .resultOnly = input.resultOnly,
                    .device = input.device,
                    .pickGroups = picks.groups,
                    .classifier = input.classifier ? &*input.classifier : nullptr};
    if (input.task == Task::Drift) {
        problem.prior = prior.complement();
        problem.prior.value =
            std::clamp(problem.prior.value, 0.25 / static_cast<double>(input.pool.rows()),
                       input.prior ? 1 : 1 - kMinShiftedShare);
        for (Correction& correction : problem.steering.corrections) {
            correction.label = opposite(correction.label);
        }
    }
    return problem;
}

/// The input's network, with images counted as the method counts them.
NetworkWork inTermsOfPicks(const TrainingInput& input, const Picks& picks)
{
    NetworkWork work = *input.network;
    work.read = [&](std::span<const std::int64_t> rows) {
        const std::int64_t kept = picks.features.rows;
        std::vector<std::int64_t> own;
        for (const std::int64_t row : rows) {
            own.push_back(row < kept ? picks.rows[row] : row - kept + input.positives.rows());
        }
        return input.network->read(own);
    };
    return work;
}

/// Makes "shifted" the positive side of a method's step.
void flipClasses(Step& step)
{
    for (float& logit : step.logits) {
        logit = -logit;
    }
    for (Join& join : step.joins) {
        join.side = opposite(join.side);
    }
    if (!step.model.empty()) {
        step.model.push_back({.weight = {1, 1, {-1}}, .bias = {1, 1, {0}}});
    }
}

/// Undoes the order of the picks, drops the ranks that are no random sample, and widens the step to
/// the whole pool.
void inTermsOfInput(const Picks& picks, const PoolSample& sample, Step& step)
{
    for (Join& join : step.joins) {
        join.parentPick = join.parentPick < 0 ? -1 : picks.rows[join.parentPick];
    }
    const auto fair = std::min<std::int64_t>(picks.fair, std::ssize(step.heldOutRanks));
    step.heldOutRanks.resize(picks.canHoldOut(fair) ? fair : 0);
    sample.widen(step);
}

/// Scores come from the model as stored, never from the method's own working. Where it starts with
/// the layers of a space that holds the whole pool, their output is there already. A network's last
/// step has those scores.
void score(const TrainingInput& input, const FeatureSpace* space, Trained& trained)
{
    Step& step = trained.step;
    const bool held =
        space != nullptr && trained.learnedFrom == input.pool.rows() &&
        std::ranges::mismatch(space->layers(), step.model).in1 == space->layers().end();
    if (!input.network && held) {
        const Model rest(step.model.begin() + std::ssize(space->layers()), step.model.end());
        step.logits = toVector(mapRows(space->pool(), mapOf(rest, space->pool().device())));
    } else if (!input.network) {
        step.logits = toVector(forward(step.model, input.pool, input.device));
    }
}

/// A stop leaves these out, and costs nothing else.
void relate(const Contrast& contrast, const Features& pool, Search search,
            const std::stop_token& stop, Trained& trained)
{
    if (const auto nearest =
            nearestIn(contrast.positives, pool, mapOf(contrast.layers, contrast.pool.device()), 1,
                      stop, search)) {
        trained.nearest = toIndices(nearest->indices);
        if (trained.verdict->drift()) {
            trained.groups = groupShifted(contrast, pool, trained.step.logits);
        }
    }
}

/// Empty if stopped.
std::optional<FeatureSpace> spaceOf(const PoolSample& sample, const std::stop_token& stop)
{
    const TrainingInput& input = sample.input();
    const auto space = input.space && input.space->pool().size(0) == sample.random()
                           ? *input.space
                           : FeatureSpace::create(input.pool.first(sample.random()), input.parts,
                                                  input.device, stop);
    return space.transform(
        [&](const FeatureSpace& random) { return random.extended(sample.answered()); });
}

/// Empty if there are no patches, or if it is stopped.
std::optional<PatchJoin> patchJoinOf(const Method& method, const Options& options,
                                     const TrainingInput& whole, const PoolSample& sample,
                                     const Picks& picks, double prior, const std::stop_token& stop)
{
    return (whole.patches
                ? learnBags(dynamic_cast<const BagMethod&>(method), options, whole, picks, stop)
                : std::nullopt)
        .transform(
            [&](LearnedBags learned) { return PatchJoin(std::move(learned), sample, prior); });
}

/// Settles Find's cut on the joined logits, if patches have a part in them. The step keeps its own
/// model.
void settleFind(const TrainingInput& input, const FeatureSpace& space, const Picks& picks,
                const std::optional<PatchJoin>& patches, Trained& trained)
{
    Model ofWhole = trained.step.model;
    const bool joined = patches && patches->join(trained.step);
    settleCut(input, &space, picks, trained);
    if (joined) {
        trained.patchModel = patches->learned().model;
        trained.patchModel.join = std::exchange(trained.step.model, std::move(ofWhole));
        trained.peaks = patches->learned().ofPool.peaks;
    }
}

/// With no pick there is nothing to train. Answers still move the cut.
Trained rankByWords(const TrainingInput& input)
{
    Trained trained;
    trained.prior =
        input.prior ? Prior::given(*input.prior) : priorFromRanks({}, input.pool.rows(), 1);
    trained.step = stepOfWords(input, trained.prior.value);
    trained.learnedFrom = input.pool.rows();
    settleCut(input, nullptr, {}, trained);
    return trained;
}

Result<Trained> trainOrThrow(const Method& method, const Options& options,
                             const TrainingInput& whole, const std::stop_token& stop,
                             const std::function<void(const Trained&)>& watch)
{
    // Gradient mode belongs to the thread, which may have done other work.
    const at::AutoGradMode gradients(true);
    const PoolSample sample(whole);
    const TrainingInput& input = sample.input();
    const bool drift = input.task == Task::Drift;
    auto space = !drift || method.info().needsSpace ? spaceOf(sample, stop) : std::nullopt;
    if (stop.stop_requested()) {
        return stopped();
    }
    const Picks picks = drift ? referenceOf(input) : picksOf(input, *space);
    space = space.transform(
        [&](const FeatureSpace& pool) { return pool.forPositives(picks.features); });
    const FeatureSpace* inSpace = space ? &*space : nullptr;
    const Search search = input.search.value_or(
        searchFor(input.pool.rows() + (drift ? input.positives.rows() : 0), input.device));
    Trained trained;
    trained.distinctPicks = picks.features.rows;
    trained.fairPicks = picks.fair;
    trained.learnedFrom = sample.random();
    trained.examplesUsed = input.positives.rows();
    if (!drift) {
        trained.prior =
            input.prior ? Prior::given(*input.prior) : estimatePrior(input, *space, picks);
    }
    TRY_ASSIGN(const auto comparison, drift
                                          ? settleDrift(input, stop, trained)
                                          : Comparison{contrastFromAnchor(*space), trained.prior});
    Problem problem = problemFor(input, picks, trained.prior);
    problem.space = inSpace;
    problem.contrast = &comparison.contrast;
    problem.search = search;
    const auto network = input.network ? std::optional(inTermsOfPicks(input, picks)) : std::nullopt;
    problem.network = network ? &*network : nullptr;

    const auto patches =
        patchJoinOf(method, options, whole, sample, picks, trained.prior.value, stop);
    const WordJoin words(input, picks, trained.prior.value);
    Guard guard(drift ? 1 - problem.prior.value : problem.prior.value);
    method.fit(problem, options, stop, [&](Step step) {
        if (drift) {
            flipClasses(step);
            step.search = search;
        }
        words.join(step);
        const bool finite = guard.admit(step);
        if (finite && watch) {
            if (patches) {
                patches->join(step);
            }
            inTermsOfInput(picks, sample, step);
            trained.step = std::move(step);
            watch(trained);
        }
        return finite && !stop.stop_requested();
    });
    trained.ending = guard.ending(stop.stop_requested());
    TRY_ASSIGN(Step step, guard.result(stop.stop_requested()));
    trained.step = std::move(step);
    if (!drift) {
        settleFind(input, *space, picks, patches, trained);
    }
    inTermsOfInput(picks, sample, trained.step);
    score(whole, inSpace, trained);
    if (!trained.patchModel.empty()) {
        const Tensor both = at::stack(
            {at::tensor(trained.step.logits), at::tensor(patches->learned().ofPool.heats)}, 1);
        trained.step.logits = toVector(forward(trained.patchModel.join, both));
    }
    if (drift) {
        cutDrift(input, comparison, trained);
        relate(comparison.contrast, whole.pool, search, stop, trained);
    }
    return trained;
}

} // namespace

Result<Trained> train(const Method& method, const Options& options, const TrainingInput& input,
                      const std::stop_token& stop, const std::function<void(const Trained&)>& watch)
{
    if (!input.words.empty() && input.positives.rows() == 0 && input.pool.rows() >= 2) {
        return guarded([&]() -> Result<Trained> { return rankByWords(input); });
    }
    if (input.task == Task::Find && (input.pool.rows() < 2 || input.positives.rows() < 1)) {
        return failure("Training needs at least one pick and two images in the pool.");
    }
    if (input.task == Task::Drift && input.pool.rows() < kMinToTrain) {
        return failure("The pool has too few images to learn a shift from.");
    }
    if (input.task == Task::Drift && !input.screening) {
        TRY_ASSIGN(const Screening& screening,
                   screen({{input.pool, input.poolGroups}}, {input.positives, input.positiveGroups},
                          input.falseFlags, input.device, stop));
        TrainingInput screened = input;
        screened.screening = std::make_shared<Screening>(screening);
        return guarded([&] { return trainOrThrow(method, options, screened, stop, watch); });
    }
    return guarded([&] { return trainOrThrow(method, options, input, stop, watch); });
}

Result<TrainingCost> estimateCost(const Method& method, const Options& options,
                                  const TrainingInput& input, std::optional<double> secondsPerPass)
{
    return guarded([&]() -> Result<TrainingCost> {
        const at::AutoGradMode gradients(true);
        const Matrix positives = input.positives.matrix();
        const Problem problem{.task = input.task,
                              .pool = &input.pool,
                              .positives = &positives,
                              .prior = {},
                              .network = &*input.network,
                              .device = input.device};
        const double passes = method.passes(problem, options);
        // The last scoring goes forward only.
        return TrainingCost{(passes > 0 ? passes + 1.0 / 3 : 0) *
                                static_cast<double>(input.pool.rows()),
                            secondsPerPass ? *secondsPerPass : timePass(problem)};
    });
}

} // namespace kindred
