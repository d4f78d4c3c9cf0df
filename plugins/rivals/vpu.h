#pragma once

#include "compute/training/objective.h"

namespace kindred::rivals {

/// VPU (Chen et al. 2020), which needs no prior.
class Vpu : public Objective {
public:
    /// `weight` is that of the mixup term.
    explicit Vpu(double weight) : m_weight(weight) {}

    Loss loss(const Minibatch& batch, const Network& network, Sampler& sampler) override;
    /// Where the score, divided by its maximum, is a half.
    double cut(const Tensor& pool, double prior) const override;

private:
    double m_weight;
};

} // namespace kindred::rivals
