#include "compute/training/train.h"

#include "compute/drift/comparison.h"
#include "compute/drift/groups.h"
#include "compute/neighbors/neighbors.h"
#include "compute/networks/layers.h"
#include "compute/training/learner.h"
#include "compute/training/picks.h"

#include <algorithm>
#include <cmath>

namespace kindred {
namespace {

/// A method needs some negatives to learn from, even where there seem to be none.
constexpr double kLeastShiftedShare = 0.01;
/// Where there is no drift, the highest score is about 0.47.
constexpr float kHighestLogitWithoutDrift = -0.125;

/// Gives the contrast, and fills in the prior and the verdict.
Result<Contrast> settle(const FeatureSpace& space, const TrainingInput& input, const Picks& picks,
                        const std::stop_token& stop, Trained& trained)
{
    if (input.task == Task::Find) {
        trained.prior =
            input.prior ? Prior::given(*input.prior) : estimatePrior(input, space, picks);
        return contrastFromAnchor(space);
    }
    return compare(*input.pool, input.positives, input.device, stop)
        .transform([&](const Comparison& comparison) {
            trained.prior = input.prior ? Prior::given(*input.prior) : comparison.share;
            trained.verdict = comparison.verdict;
            return comparison.contrast;
        });
}

Problem problemFor(const TrainingInput& input, const Picks& picks, const Prior& prior)
{
    Problem problem{.task = input.task,
                    .pool = input.pool.get(),
                    .positives = &picks.features,
                    .picksInPool = picks.inPool,
                    .prior = prior,
                    .steering = input.steering,
                    .seed = input.seed,
                    .resultOnly = input.resultOnly,
                    .device = input.device};
    if (input.task == Task::Drift) {
        problem.prior = prior.complement();
        problem.prior.value =
            std::clamp(problem.prior.value, 0.25 / static_cast<double>(input.pool->rows),
                       input.prior ? 1 : 1 - kLeastShiftedShare);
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
            own.push_back(row < kept ? picks.rows[row] : row - kept + input.positives.rows);
        }
        return input.network->read(own);
    };
    return work;
}

/// Makes "shifted" the positive side of a method's step.
void turnRound(Step& step)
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

/// Undoes the order of the picks, and drops the ranks that are no random sample.
void inTermsOfInput(const Picks& picks, Step& step)
{
    for (Join& join : step.joins) {
        join.parentPick = join.parentPick < 0 ? -1 : picks.rows[join.parentPick];
    }
    const auto fair = std::min<std::int64_t>(picks.fair, std::ssize(step.heldOutRanks));
    step.heldOutRanks.resize(fair < kFewestPicksToHoldOut ? 0 : fair);
}

/// Scores come from the model as stored, never from the method's own working. Where it starts with
/// the space's layers, their output is there already. A network's last step has those scores.
void score(const TrainingInput& input, const FeatureSpace& space, Trained& trained)
{
    Step& step = trained.step;
    const auto [unmatched, rest] = std::ranges::mismatch(space.layers(), step.model);
    if (!input.network) {
        step.logits = toVector(unmatched == space.layers().end()
                                   ? forward({rest, step.model.end()}, space.pool())
                                   : forward(step.model, viewOf(*input.pool, input.device)));
    }
    if (trained.verdict && !trained.verdict->drift()) {
        const float shift =
            std::min(0.0F, kHighestLogitWithoutDrift - std::ranges::max(step.logits));
        step.model.back().bias.values[0] = shift;
        for (float& logit : step.logits) {
            logit += shift;
        }
    }
}

/// A stop leaves these out, and costs nothing else.
void relate(const Contrast& contrast, const std::stop_token& stop, Trained& trained)
{
    if (const auto nearest = nearestIn(contrast.positives, contrast.pool, 1, stop)) {
        trained.nearest = toIndices(nearest->indices);
        if (trained.verdict->drift()) {
            trained.groups = groupShifted(contrast, trained.step.logits);
        }
    }
}

Result<Trained> trainOrThrow(const Method& method, const Options& options,
                             const TrainingInput& input, const std::stop_token& stop,
                             const std::function<void(const Trained&)>& watch)
{
    // Gradient mode belongs to the thread, which may have done other work.
    const at::AutoGradMode gradients(true);
    const auto poolSpace = input.space
                               ? *input.space
                               : FeatureSpace::create(*input.pool, input.parts, input.device, stop);
    if (!poolSpace) {
        return stopped();
    }
    const Picks picks = picksOf(input, *poolSpace);
    const FeatureSpace space = poolSpace->forPositives(picks.features);
    Trained trained;
    trained.distinctPicks = picks.features.rows;
    trained.fairPicks = picks.fair;
    const auto contrast = settle(space, input, picks, stop, trained);
    if (!contrast) {
        return passOn(contrast);
    }
    Problem problem = problemFor(input, picks, trained.prior);
    problem.space = &space;
    problem.contrast = &*contrast;
    const auto network = input.network ? std::optional(inTermsOfPicks(input, picks)) : std::nullopt;
    problem.network = network ? &*network : nullptr;
    const bool drift = input.task == Task::Drift;
    Guard guard(drift ? 1 - problem.prior.value : problem.prior.value);
    method.fit(problem, options, stop, [&](Step step) {
        inTermsOfInput(picks, step);
        if (drift) {
            turnRound(step);
        }
        trained.step = std::move(step);
        const bool finite = guard.admit(trained.step);
        if (finite && watch) {
            watch(trained);
        }
        return finite && !stop.stop_requested();
    });
    trained.ending = guard.ending(stop.stop_requested());
    return guard.result(stop.stop_requested()).transform([&](Step step) {
        trained.step = std::move(step);
        score(input, space, trained);
        if (drift) {
            relate(*contrast, stop, trained);
        }
        // Where there is no drift, a pool on one side is the right answer.
        if (drift && !trained.verdict->drift() && trained.ending == Ending::Collapsed) {
            trained.ending = Ending::Finished;
        }
        return trained;
    });
}

} // namespace

Result<Trained> train(const Method& method, const Options& options, const TrainingInput& input,
                      const std::stop_token& stop, const std::function<void(const Trained&)>& watch)
{
    if (input.task == Task::Find && (input.pool->rows < 2 || input.positives.rows < 1)) {
        return failure("Training needs at least one pick and two images in the pool.");
    }
    return guarded([&] { return trainOrThrow(method, options, input, stop, watch); });
}

Result<Effort> foresee(const Method& method, const Options& options, const TrainingInput& input,
                       std::optional<double> secondsPerPass)
{
    return guarded([&]() -> Result<Effort> {
        const at::AutoGradMode gradients(true);
        const Problem problem{.task = input.task,
                              .pool = input.pool.get(),
                              .positives = &input.positives,
                              .prior = {},
                              .network = &*input.network,
                              .device = input.device};
        const double passes = method.passes(problem, options);
        // The last scoring goes forward only.
        return Effort{(passes > 0 ? passes + 1.0 / 3 : 0) * static_cast<double>(input.pool->rows),
                      secondsPerPass ? *secondsPerPass : timePass(problem)};
    });
}

Result<Tested> testForDrift(const Matrix& pool, const Matrix& reference, Device device,
                            const std::stop_token& stop)
{
    return guarded([&]() -> Result<Tested> {
        const auto comparison = compare(pool, reference, device, stop);
        if (stop.stop_requested()) {
            return stopped();
        }
        return comparison ? Tested{comparison->verdict}
                          : Tested{verdictFrom(1, Verdict().share, 0), comparison.error().message};
    });
}

} // namespace kindred
