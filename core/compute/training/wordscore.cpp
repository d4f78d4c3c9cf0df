#include "compute/training/wordscore.h"

#include "compute/networks/layers.h"
#include "compute/training/heads.h"
#include "compute/training/scorejoin.h"

namespace kindred {
namespace {

/// Logits per deviation of the likeness in the pool.
constexpr double kWordSlope = 3;
/// Before the picks have been looked at, words count for as much as so many of them.
constexpr double kPicksWorthWords = 15;
constexpr double kWordShareDeviation = 0.2;

Model likenessLayers(const TrainingInput& input, const Tensor& scale, const Tensor& bias)
{
    return {{.kind = Layer::Kind::Normalize}, linearLayer(scale * at::tensor(input.words), bias)};
}

Tensor likenessOf(const Features& images, const TrainingInput& input)
{
    return forward(likenessLayers(input, at::ones(1), at::zeros(1)), images, input.device).cpu();
}

} // namespace

Step stepOfWords(const TrainingInput& input, double prior)
{
    const Tensor likeness = likenessOf(input.pool, input).view({-1, 1});
    const Tensor slope = kWordSlope / likeness.std().clamp_min(1e-6);
    const Tensor cut = cutFor(likeness, prior);
    return {.logits = toVector(slope * (likeness - cut)),
            .model = likenessLayers(input, slope, -slope * cut)};
}

WordJoin::WordJoin(const TrainingInput& input, const Picks& picks, double prior)
    : m_input(&input), m_prior(prior), m_fairPicks(picks.fair)
{
    if (!input.words.empty()) {
        m_ofPool = toVector(likenessOf(input.pool, input));
        m_ofPicks = toVector(likenessOf(picks.features, input));
    }
}

void WordJoin::join(Step& step) const
{
    if (m_ofPool.empty()) {
        return;
    }
    std::vector<float> heldOut = m_ofPicks;
    for (const Correction& correction : m_input->steering.corrections) {
        if (correction.label == Label::Negative && correction.fromStep <= step.index) {
            heldOut.push_back(m_ofPool[correction.row]);
        }
    }
    heldOut.resize(step.heldOutRanks.size());
    const ShareBelief belief{kPicksWorthWords /
                                 (kPicksWorthWords + static_cast<double>(m_ofPicks.size())),
                             kWordShareDeviation};
    // Picks that the words themselves suggested would always speak for the words.
    const auto sum =
        joinScores(step, {at::tensor(m_ofPool), at::tensor(heldOut), m_fairPicks, belief}, m_prior);
    if (!sum || step.model.empty()) {
        return;
    }
    const Tensor weights = viewOf(sum->weight)[0];
    // The features are set aside while the method's own layers run.
    Model model = joined({{Layer::Kind::Keep}}, step.model);
    model = joined(std::move(model),
                   {linearLayer(weights.slice(0, 0, 1), at::zeros(1)), {Layer::Kind::Swap}});
    model = joined(std::move(model), likenessLayers(*m_input, weights[1], at::zeros(1)));
    step.model = joined(std::move(model),
                        {{Layer::Kind::Sum}, linearLayer(at::ones(1), viewOf(sum->bias)[0])});
}

} // namespace kindred
