#include "rivals/staged.h"

#include "compute/training/heads.h"
#include "rivals/risks.h"

namespace kindred::rivals {
namespace {

constexpr std::int64_t kFolds = 3;
/// As in Dist-PU. Without it, one positive that the first stage missed would outweigh all others.
constexpr double kHighestLogit = 10;

double countOf(const Tensor& mask)
{
    return mask.sum().item<double>();
}

} // namespace

Pruning pruningFor(const Tensor& p, const Tensor& u)
{
    // Rounding can put a mean above the values that it is of.
    const Tensor b = at::minimum(p.mean(), p.max());
    const double sureInP = countOf(p >= b);
    const double sureInU = countOf(u >= b);
    const auto positivesInU = std::llround(sureInU / sureInP * static_cast<double>(p.size(0)));
    return {sureInU / (sureInP + sureInU), std::min<std::int64_t>(positivesInU, u.size(0) - 1)};
}

void teachRankPruning(Trainer& trainer)
{
    const Tensor inP = trainer.inP();
    const Tensor foldOf = at::where(inP, inP.cumsum(0), (~inP).cumsum(0)) % kFolds;
    Tensor logits = at::zeros(inP.size(0));
    for (std::int64_t fold = 0; fold < kFolds; ++fold) {
        Plain balanced(naive);
        const auto learned = trainer.train(balanced, foldOf.ne(fold));
        if (!learned) {
            return;
        }
        logits = at::where(foldOf.eq(fold), *learned, logits);
    }
    // A balanced loss learns faster where positives are rare, and is off by the log of their odds.
    const Tensor inU = trainer.inU();
    const double positives = countOf(inP);
    const Tensor g = (logits.to(at::kDouble) + std::log(positives / countOf(inU))).sigmoid();
    const auto [rho, dropped] = pruningFor(g.masked_select(inP), g.masked_select(inU));
    const Tensor highest = std::get<1>(g.masked_fill(~inU, -1).topk(dropped));

    const double onP = positives / (1 - rho);
    const double weight = onP / (onP + countOf(inU) - static_cast<double>(dropped));
    Plain weighted([weight](const Tensor& p, const Tensor& u, double) {
        const Tensor total = twoClassLoss(p, u, weight);
        return Loss{total, {{"after pruning", total}}};
    });
    trainer.train(weighted, at::ones_like(inP).index_fill(0, highest, false));
}

Loss Pubn::loss(const Minibatch& batch, const Network&, Sampler&)
{
    const Tensor f = batch.pass.logits;
    const Tensor g = m_frozen.take(batch.rows);
    const Tensor above = g > m_threshold;
    const Tensor odds = at::exp(-g.clamp_min(-kHighestLogit));
    const Tensor onP =
        batch.prior * batch.ofP(at::softplus(-f) + above * odds * at::softplus(f)).mean();
    const Tensor onU = batch.ofU(~above * at::sigmoid(-g) * at::softplus(f)).mean();
    return {onP + onU, {{"positives", onP}, {"unlabeled", onU}}};
}

void teachPubn(Trainer& trainer)
{
    Plain first(nnpu);
    if (const auto g = trainer.train(first)) {
        const double above = 1 - 0.9 * (1 - trainer.priorInU());
        Pubn second(g->to(torchDevice(trainer.problem().device)),
                    cutFor(g->masked_select(trainer.inU()).unsqueeze(1), above).item<double>());
        trainer.train(second);
    }
}

} // namespace kindred::rivals
