#pragma once

#include "compute/training/trainingplan.h"
#include "distpu/recipes.h"

namespace kindred::distpu {

/// Dist-PU's loss on a network, where mixed images need a pass of their own.
class NetworkObjective : public Objective {
public:
    /// Without `aligned`, the naive loss takes the alignment's place. `lastScores` [images] is
    /// where the published setting keeps its targets.
    NetworkObjective(const Setting& setting, bool aligned, Tensor lastScores);

    Loss loss(const Minibatch& batch, const Network& network, Sampler& sampler) override;
    std::vector<Tensor> state() const override { return {m_lastScores}; }

private:
    Setting m_setting;
    bool m_aligned;
    Tensor m_lastScores;
};

/// For a problem with a network.
TrainingPlan networkCourse(const Problem& problem, const Options& options);
void fitNetwork(const Problem& problem, const Options& options, const std::stop_token& stop,
                const Observer& observer);

} // namespace kindred::distpu
