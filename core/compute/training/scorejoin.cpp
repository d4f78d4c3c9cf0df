#include "compute/training/scorejoin.h"

#include "compute/networks/layers.h"
#include "compute/training/heads.h"

namespace kindred {
namespace {

/// A pick at rank r is taken to be as likely as (r + kRankFloor) to the power of minus this.
constexpr double kRankEvidence = 0.5;
constexpr double kRankFloor = 0.01;

/// Both are [images, 2], with each column at unit deviation on the pool.
double shareOfSecond(const Tensor& pool, const Tensor& judges, ShareBelief belief, double prior)
{
    if (judges.size(0) == 0) {
        return belief.mean;
    }
    const Tensor shares = at::linspace(0, 1, 11);
    const Tensor mixtures = at::stack({1 - shares, shares});
    const Tensor ranks = ranksIn(enoughRows(pool).mm(mixtures), judges.mm(mixtures));
    // Where most images are wanted, a pick's rank among them says little.
    const Tensor evidence = -kRankEvidence * (1 - prior) * (ranks + kRankFloor).log().sum(0);
    return (evidence - ((shares - belief.mean) / belief.deviation).square() / 2)
        .softmax(0)
        .dot(shares)
        .item<double>();
}

} // namespace

std::optional<Layer> joinScores(Step& step, const SecondScore& second, double prior)
{
    if (step.logits.empty()) {
        return std::nullopt;
    }
    const Tensor logits = at::tensor(step.logits);
    const Tensor both = at::stack({logits, second.ofPool}, 1);
    const Tensor deviations = both.std(0).clamp_min(1e-6);
    // A held-out image gets the logit that the pool has at its rank.
    const Tensor places =
        (at::tensor(step.heldOutRanks) * logits.size(0)).to(at::kLong).clamp(0, logits.size(0) - 1);
    const Tensor heldOut =
        at::stack({std::get<0>(logits.sort(0, true)).take(places), second.ofHeldOut}, 1);
    const double share = shareOfSecond(
        both / deviations, heldOut.slice(0, 0, second.judges) / deviations, second.belief, prior);
    if (share < second.minShare) {
        return std::nullopt;
    }
    // The joined logits spread as widely as the method's own.
    Tensor weights = at::tensor({1 - share, share}).to(at::kFloat) / deviations;
    weights *= deviations[0] / both.mv(weights).std().clamp_min(1e-6);
    const Tensor sum = both.mv(weights).unsqueeze(1);
    const Tensor cut = cutFor(sum, prior)[0];
    step.logits = toVector(sum - cut);
    if (!step.heldOutRanks.empty()) {
        step.heldOutRanks = toVector(ranksIn(sum, heldOut.mv(weights).unsqueeze(1)));
    }
    return linearLayer(weights, -cut);
}

} // namespace kindred
