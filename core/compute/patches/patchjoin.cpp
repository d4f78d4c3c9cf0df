#include "compute/patches/patchjoin.h"

#include "compute/networks/layers.h"
#include "compute/training/heads.h"

namespace kindred {
namespace {

/// What is believed of the patches' share before any pick is looked at.
struct ShareBelief {
    double mean = 0;
    double deviation = 0;
};

constexpr ShareBelief kUsualShare{2.0 / 3, 0.25};
/// Where the thing is a known part of the picture, the rest is mostly background.
constexpr ShareBelief kLocatedShare{0.85, 0.15};
/// With less than this share, patches are not worth their place in a model.
constexpr double kMinShare = 0.25;
/// A pick at rank r is taken to be as likely as (r + kRankFloor) to the power of minus this.
constexpr double kRankEvidence = 0.5;
constexpr double kRankFloor = 0.01;

} // namespace

PatchJoin::PatchJoin(LearnedBags learned, const PoolSample& sample, double prior)
    : m_learned(std::move(learned)), m_sample(&sample), m_prior(prior)
{
    std::vector<float> heats(sample.input().pool.rows());
    for (std::int64_t row = 0; row < std::ssize(heats); ++row) {
        heats[row] = m_learned.ofPool.heats[sample.rowInWhole(row)];
    }
    m_heats = at::tensor(heats);
}

Tensor PatchJoin::heldOutHeats(const Step& step) const
{
    std::vector<float> heats = m_learned.ofHeldOutPicks;
    for (const Correction& correction : m_sample->input().steering.corrections) {
        if (correction.label == Label::Negative && correction.fromStep <= step.index) {
            const std::int64_t row = m_sample->rowInWhole(correction.row);
            const auto heldOut = m_learned.ofHeldOutNegatives.find(row);
            heats.push_back(heldOut == m_learned.ofHeldOutNegatives.end()
                                ? m_learned.ofPool.heats[row]
                                : heldOut->second);
        }
    }
    heats.resize(step.heldOutRanks.size());
    return at::tensor(heats);
}

double PatchJoin::chooseShare(const Tensor& pool, const Tensor& heldOutPicks) const
{
    const ShareBelief belief = m_learned.located ? kLocatedShare : kUsualShare;
    if (heldOutPicks.size(0) == 0) {
        return belief.mean;
    }
    const Tensor shares = at::linspace(0, 1, 11);
    const Tensor mixtures = at::stack({1 - shares, shares});
    const Tensor ranks = ranksIn(enoughRows(pool).mm(mixtures), heldOutPicks.mm(mixtures));
    // Where most images are wanted, a pick's rank among them says little.
    const Tensor evidence = -kRankEvidence * (1 - m_prior) * (ranks + kRankFloor).log().sum(0);
    return (evidence - ((shares - belief.mean) / belief.deviation).square() / 2)
        .softmax(0)
        .dot(shares)
        .item<double>();
}

bool PatchJoin::join(Step& step) const
{
    if (step.logits.empty()) {
        return false;
    }
    const Tensor logits = at::tensor(step.logits);
    const Tensor both = at::stack({logits, m_heats}, 1);
    const Tensor deviations = both.std(0).clamp_min(1e-6);
    // A held-out image gets the logit that the pool has at its rank.
    const Tensor places =
        (at::tensor(step.heldOutRanks) * logits.size(0)).to(at::kLong).clamp(0, logits.size(0) - 1);
    const Tensor heldOut =
        at::stack({std::get<0>(logits.sort(0, true)).take(places), heldOutHeats(step)}, 1);
    const double share = chooseShare(
        both / deviations, heldOut.slice(0, 0, std::ssize(m_learned.ofHeldOutPicks)) / deviations);
    if (share < kMinShare && !m_sample->input().patches->forced) {
        return false;
    }
    // The joined logits spread as widely as the method's own.
    Tensor weights = at::tensor({1 - share, share}).to(at::kFloat) / deviations;
    weights *= deviations[0] / both.mv(weights).std().clamp_min(1e-6);
    const Tensor joined = both.mv(weights).unsqueeze(1);
    const Tensor cut = cutFor(joined, m_prior)[0];
    step.logits = toVector(joined - cut);
    if (!step.heldOutRanks.empty()) {
        step.heldOutRanks = toVector(ranksIn(joined, heldOut.mv(weights).unsqueeze(1)));
    }
    step.model = {linearLayer(weights, -cut)};
    return true;
}

} // namespace kindred
