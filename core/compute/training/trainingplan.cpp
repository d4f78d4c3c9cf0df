#include "compute/training/trainingplan.h"

#include <c10/util/ScopeExit.h>

namespace kindred {
namespace {

constexpr std::int64_t kFolds = 5;
/// With so many positives, one fold holds enough of them.
constexpr std::int64_t kManyPositives = 500;

/// Empty if stopped.
std::vector<float> ranksInFolds(const TrainingPlan& plan, const Problem& problem,
                                const DataLoader& samples, const std::stop_token& stop)
{
    const std::int64_t picks = problem.positives->rows;
    const bool many = picks >= kManyPositives;
    const Tensor numbers = at::arange(picks);
    const Tensor foldOf = many ? numbers.ge(picks / kFolds).to(at::kLong) : numbers % kFolds;
    const Tensor ranks = at::zeros(many ? picks / kFolds : picks);
    inParallel(many ? 1 : std::min(kFolds, picks), [&](std::int64_t fold) {
        const at::AutoGradMode gradients(true);
        const Tensor heldOut = foldOf.eq(fold);
        Trainer trainer(problem, samples, plan.schedule, plan.stages, heldOut, stop, {});
        plan.runStages(trainer);
        if (trainer.result()) {
            ranks.put_(heldOut.nonzero(), at::tensor(trainer.result()->heldOutRanks));
        }
    });
    return stop.stop_requested() ? std::vector<float>() : toVector(ranks);
}

} // namespace

void runPlan(const TrainingPlan& plan, const Problem& problem, const std::stop_token& stop,
             const Observer& observer)
{
    // Decay takes unused weights down to denormal numbers, which a CPU multiplies very slowly.
    at::Context::setFlushDenormal(true);
    const auto restore = c10::make_scope_exit([] { at::Context::setFlushDenormal(false); });

    DataLoader samples(problem);
    if (!samples.hold(stop)) {
        return;
    }
    const std::int64_t picks = problem.positives->rows;
    Trainer trainer(problem, samples, plan.schedule, plan.stages,
                    at::arange(picks).lt(plan.schedule.heldOut), stop, observer);
    plan.runStages(trainer);
    if (auto step = trainer.result()) {
        if (problem.network == nullptr && picks >= kMinPicksToHoldOut) {
            step->heldOutRanks = ranksInFolds(plan, problem, samples, stop);
        }
        observer(std::move(*step));
    }
}

} // namespace kindred
