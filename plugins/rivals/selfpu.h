#pragma once

#include "compute/training/objective.h"

namespace kindred::rivals {

/// The logits of one batch under one student, its teacher and the other student.
struct Opinions {
    Tensor student;
    Tensor teacher;
    Tensor peer;
};

/// One student's loss. It trusts `share` of the batch's U: the highest and the lowest, in the
/// prior's proportion.
Loss studentLoss(const Minibatch& batch, const Opinions& logits, double share);

/// Self-PU (Chen et al. 2020) without its reweighting, which needs labeled negatives. The
/// trainer's network is the first student.
class SelfPu : public Objective {
public:
    explicit SelfPu(const Network& second);

    Loss loss(const Minibatch& batch, const Network& network, Sampler& sampler) override;
    std::vector<Network> companions() const override { return {m_second}; }
    std::vector<Tensor> state() const override;

private:
    Network m_second;
    std::array<Network, 2> m_teachers;
    /// On the CPU.
    Tensor m_steps;
};

} // namespace kindred::rivals
