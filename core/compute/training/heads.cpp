#include "compute/training/heads.h"

#include "compute/groups/groups.h"
#include "compute/priors/prior.h"
#include "compute/training/stepscale.h"

#include <algorithm>
#include <cmath>

namespace kindred {

Tensor learnsFrom(const FeatureSpace& space, std::int64_t folds)
{
    return learnsFrom(space, {}, folds);
}

Tensor learnsFrom(const Problem& problem)
{
    return learnsFrom(*problem.space, problem.pickGroups, kPickFolds);
}

Tensor learnsFrom(const FeatureSpace& space, const std::vector<std::int32_t>& groups,
                  std::int64_t folds)
{
    return foldsOfPicks(space.positives().size(0), groups, folds).to(space.pool().options());
}

Tensor foldsOfPicks(std::int64_t picks, const std::vector<std::int32_t>& groups, std::int64_t folds)
{
    if (picks < kMinPicksToHoldOut) {
        return at::ones({picks, 1});
    }
    const bool enough = countGroups(groups, picks) >= kMinPicksToHoldOut;
    const Tensor units = at::tensor(numberGroups(enough ? groups : GroupIds(), picks));
    folds = std::min(folds, units.max().item<std::int64_t>() + 1);
    const Tensor leftOutBy = units % folds + 1;
    return leftOutBy.unsqueeze(1).ne(at::arange(folds + 1)).to(at::kFloat);
}

Tensor meanDirections(const FeatureSpace& space, const Tensor& learns)
{
    return space.atUnitDeviation(space.positives().t().mm(learns));
}

Tensor anchorDirections(const FeatureSpace& space, const Tensor& learns)
{
    const Tensor plain = meanDirections(space, learns);
    const Tensor whitened = space.atUnitDeviation(space.whiten(plain, 3));
    const Tensor picks = learns.sum(0);
    return space.atUnitDeviation(at::lerp(plain, whitened, picks / (picks + 15)));
}

Tensor cutFor(const Tensor& scores, double share)
{
    const std::int64_t size = scores.size(0);
    const std::int64_t above = std::llround(share * static_cast<double>(size));
    if (above <= 0 || above >= size) {
        return above <= 0 ? scores.amax(0) + 1 : scores.amin(0) - 1;
    }
    return std::get<0>(scores.topk(above + 1, 0)).slice(0, -2).mean(0);
}

void moveCut(Step& step, double share)
{
    rescale(step, 1, -cutFor(at::tensor(step.logits).unsqueeze(1), share).item<double>());
}

Tensor ranksIn(const Tensor& pool, const Tensor& heldOut)
{
    // The pool is dealt into the gaps between the others, since sorting it would take far longer.
    const auto [sorted, order] = heldOut.t().contiguous().sort(1);
    const Tensor gaps = at::searchsorted(sorted, pool.t().contiguous());
    const Tensor counts = gaps.new_zeros({gaps.size(0), sorted.size(1) + 1})
                              .scatter_add_(1, gaps, at::ones_like(gaps));
    const Tensor notAbove = at::empty_like(order).scatter_(1, order, counts.cumsum(1));
    // The half keeps the best one's rank above zero.
    return (pool.size(0) + 0.5 - notAbove.t().to(at::kFloat)) / (pool.size(0) + 1);
}

Heads cutAtPrior(const FeatureSpace& space, const Tensor& directions, double prior)
{
    return {directions, -cutFor(timesNarrow(space.pool(), directions), prior)};
}

Step describeHeads(const FeatureSpace& space, const Heads& heads, const Tensor& learns, Step step)
{
    const at::NoGradGuard noGradient;
    const Tensor pool = heads.logits(space.pool());
    step.logits = toVector(pool.select(1, 0));
    step.model = space.model(heads.weight.select(1, 0), heads.bias[0]);
    if (learns.size(1) > 1) {
        const Tensor ranks = ranksIn(pool, heads.logits(space.positives()));
        step.heldOutRanks = toVector((ranks * (1 - learns)).sum(1));
    }
    return step;
}

} // namespace kindred
