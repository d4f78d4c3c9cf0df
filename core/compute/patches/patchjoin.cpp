#include "compute/patches/patchjoin.h"

#include "compute/training/scorejoin.h"

namespace kindred {
namespace {

constexpr ShareBelief kUsualShare{2.0 / 3, 0.25};
/// Where the thing is a known part of the picture, the rest is mostly background.
constexpr ShareBelief kLocatedShare{0.85, 0.15};
/// With less than this share, patches are not worth their place in a model.
constexpr double kMinShare = 0.25;
/// Beside words, so many picks earn the patches a quarter of their usual share.
constexpr double kPicksToTrustPatches = 3;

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

bool PatchJoin::join(Step& step) const
{
    const TrainingInput& input = m_sample->input();
    ShareBelief belief = m_learned.located ? kLocatedShare : kUsualShare;
    if (!input.words.empty()) {
        // What one or two picks show of patches is far weaker than words, and would drown them.
        const auto picks = static_cast<double>(input.positives.rows());
        const double trust = std::pow(picks / (picks + kPicksToTrustPatches), 2);
        belief = {trust * belief.mean, trust * belief.deviation};
    }
    const double minShare = input.patches->forced || !input.words.empty() ? 0 : kMinShare;
    const auto layer = joinScores(
        step, {m_heats, heldOutHeats(step), std::ssize(m_learned.ofHeldOutPicks), belief, minShare},
        m_prior);
    if (layer) {
        step.model = {*layer};
    }
    return layer.has_value();
}

} // namespace kindred
