#pragma once

#include "compute/training/dataloader.h"
#include "compute/training/objective.h"
#include "compute/training/schedule.h"

namespace kindred {

/// The problem's network before training, or a head if it has none.
Network newNetwork(const Problem& problem, const DataLoader& samples, const Schedule& schedule,
                   std::uint64_t seed);

/// One network on its way down an objective.
class Learner {
public:
    /// `objective` and `schedule` must outlive it.
    Learner(Network network, Objective& objective, const Schedule& schedule);

    /// Takes a step on a batch whose `pass` is still to be made, `within` the way through its
    /// epoch. Returns the batch's logits from before the step.
    Tensor step(Minibatch batch, double within, Sampler& sampler);

    /// The means of the loss's terms since the last call.
    NamedValues takeLosses();
    Model model() const { return m_average.value_or(m_network).model(); }

    /// Brings in the Adam of this epoch's phase. `step` does so itself.
    void enter(int epoch);
    /// Every tensor that a step changes. Writing to them restores an earlier state.
    std::vector<Tensor> state() const;

private:
    void average();

    Network m_network;
    std::optional<Network> m_average;
    Objective* m_objective;
    const Schedule* m_schedule;
    const Phase* m_phase = nullptr;
    int m_phaseStart = 0;
    std::optional<Adam> m_adam;
    /// How many steps it has taken, on the CPU.
    Tensor m_steps;
    std::vector<std::pair<std::string, std::vector<Tensor>>> m_terms;
};

/// The seconds in which the problem's network takes one image forward and back, from a few steps on
/// its device. It needs only the problem's network and features.
double timePass(const Problem& problem);

} // namespace kindred
