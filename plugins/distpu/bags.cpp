#include "distpu/bags.h"

#include "compute/training/adam.h"
#include "compute/training/heads.h"
#include "compute/training/sampler.h"
#include "distpu/objective.h"

#include <cmath>

namespace kindred::distpu {
namespace {

constexpr int kBagSteps = 100;
/// Logits per deviation along the anchor.
constexpr double kBagSlope = 4;
constexpr std::int64_t kBagPicks = 32;
constexpr std::int64_t kBagProvisionals = 16;
constexpr std::int64_t kBagBatch = 512;
/// The correction sets the picks against the pool's best patches, which is no use once those are
/// mostly wanted too. So it fades out as the prior nears this.
constexpr double kMaxBagPrior = 0.5;

/// [images, heads] for `bags` [heads, images, d] and `directions` [heads, d].
Tensor along(const Tensor& bags, const Tensor& directions)
{
    return directions.unsqueeze(1).bmm(bags.mT()).squeeze(1).t();
}

} // namespace

Tensor fitBags(const BagProblem& problem, const Options& options)
{
    const Tensor& pool = problem.pool;
    const std::int64_t size = pool.size(1);
    Tensor anchors = kBagSlope * problem.anchors /
                     along(pool, problem.anchors).std(0).clamp_min(1e-12).unsqueeze(1);
    if (problem.prior >= kMaxBagPrior) {
        return anchors;
    }
    const Tensor mean = pool.mean(1, true);
    const Tensor all = at::cat({pool, problem.positives, problem.negatives}, 1) - mean;
    const Tensor unit = std::sqrt(pool.size(2)) /
                        at::linalg_vector_norm(pool - mean, 2, 2).mean(1, true).clamp_min(1e-6);
    const Tensor anchored = along(all, anchors);
    const Tensor ofPool = anchored.slice(0, 0, size);
    const Tensor start = anchored - cutFor(ofPool, problem.prior);
    const Tensor provisional = std::get<1>(ofPool.topk(
        std::max<std::int64_t>(1, std::llround(problem.prior * static_cast<double>(size) / 2)), 0));

    const Tensor correction = at::zeros_like(anchors).requires_grad_();
    const Tensor bias = at::zeros(anchors.size(0)).requires_grad_();
    const std::int64_t picks = problem.positives.size(1);
    Adam adam({{correction, options.real("lr").value_or(1.5e-3),
                options.real("decay").value_or(2 / static_cast<double>(picks))},
               {bias, 2e-2, 0}});
    const Weights weights{options.real("mu").value_or(0.02), options.real("nu").value_or(5),
                          options.real("gamma").value_or(0.3)};
    const Tensor unlabeled = at::arange(kBagPicks + kBagProvisionals + kBagBatch)
                                 .ge(kBagPicks + kBagProvisionals)
                                 .to(at::kFloat)
                                 .unsqueeze(1);
    Sampler sampler(problem.seed, at::kCPU);
    for (int step = 0; step < kBagSteps; ++step) {
        const Tensor logits = start + along(all, unit * correction) + bias;
        const Tensor drawn = sampler.indices(picks, kBagPicks);
        const Tensor batch = at::cat(
            {logits.index_select(0, size + drawn),
             logits.gather(0, provisional.index_select(
                                  0, sampler.indices(provisional.size(0), kBagProvisionals))),
             logits.index_select(0, sampler.indices(size, kBagBatch))});
        const Tensor positive = (1 - unlabeled).expand_as(batch).clone();
        positive.slice(0, 0, kBagPicks).copy_(problem.learnsPositives.index_select(0, drawn));
        Terms terms = objective({batch, positive, unlabeled}, problem.prior,
                                Mixup{sampler.permutation(batch.size(0)),
                                      sampler.beta(options.real("alpha").value_or(2)),
                                      scores(batch.detach())});
        const Tensor negatives = logits.slice(0, size + picks);
        terms.answers =
            answerLoss(at::where(problem.learnsNegatives.gt(0), negatives, negatives.detach()),
                       at::zeros({negatives.size(0), 1}));
        adam.descend(terms.total(weights));
    }
    return anchors + (1 - problem.prior / kMaxBagPrior) * unit * correction.detach();
}

} // namespace kindred::distpu
