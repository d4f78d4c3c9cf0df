#include "baselines/baselines.h"

#include "baselines/rankedstep.h"
#include "compute/neighbors/neighbors.h"
#include "compute/networks/layers.h"
#include "compute/training/contrast.h"
#include "compute/training/heads.h"

namespace kindred {
namespace {

constexpr std::int64_t kMaxHeldOut = 500;

} // namespace

MethodInfo Knn::info() const
{
    return {.name = "knn",
            .title = "k-NN",
            .help = "Ranks by the distance to the k-th nearest example. It trains nothing.",
            .options = {OptionSpec::integer(
                "k", 1, 1000, "Which neighbor. auto is a tenth of the examples, up to 10.")},
            .needsSpace = false};
}

void Knn::fit(const Problem& problem, const Options& options, const std::stop_token& stop,
              const Observer& observer) const
{
    const std::int64_t count = problem.positives->rows;
    const auto k = static_cast<int>(std::min<std::int64_t>(
        count, options.integer("k").value_or(std::clamp<std::int64_t>(count / 10, 1, 10))));
    const Layer unit{.kind = Layer::Kind::Normalize};
    const at::Device device = problem.contrast->pool.device();
    const Tensor bank = forward({unit}, viewOf(*problem.positives).to(device));
    const auto pool = nearestIn(bank, *problem.pool, unitRows, k, stop, Search::Exact);
    // A positive is its own nearest, so one more leaves it out.
    const auto own = nearestIn(bank, bank.slice(0, 0, kMaxHeldOut), k + 1, stop);
    if (pool && own) {
        const Tensor scores = -pool->distances.slice(1, -1);
        observer(rankedStep(problem, {unit, distancesLayer({bank}, k)},
                            -at::eye(k, bank.options())[k - 1], scores,
                            ranksIn(scores, -own->distances.slice(1, -1))));
    }
}

MethodInfo DiscriminantAlone::info() const
{
    return {.name = "discriminant",
            .title = "Discriminant",
            .help = "Ranks by the linear score that best tells the examples from the pool.",
            .options = {},
            .needsSpace = false};
}

void DiscriminantAlone::fit(const Problem& problem, const Options&, const std::stop_token&,
                            const Observer& observer) const
{
    const Contrast& contrast = *problem.contrast;
    observer(rankedStep(
        problem, contrast.layers, contrast.weight, contrast.pool.mv(contrast.weight),
        ranksIn(contrast.poolScores.unsqueeze(1), contrast.positiveScores.unsqueeze(1))));
}

} // namespace kindred
