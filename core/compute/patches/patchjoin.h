#pragma once

#include "compute/patches/baglearner.h"
#include "compute/training/poolsample.h"

namespace kindred {

/// Joins a method's logits of whole images with their heats. Held-out picks say how much each
/// counts.
class PatchJoin {
public:
    /// `sample` must outlive this. The joined logits are cut at `prior`.
    PatchJoin(LearnedBags learned, const PoolSample& sample, double prior);

    /// Gives the step the joined logits and held-out ranks, and for its model the layer that takes
    /// a logit and a heat to the former. Returns false, and changes nothing, if the patches are
    /// better left out.
    bool join(Step& step) const;

    const LearnedBags& learned() const { return m_learned; }

private:
    /// Those of the step's held-out images, in the order of their ranks.
    Tensor heldOutHeats(const Step& step) const;

    LearnedBags m_learned;
    const PoolSample* m_sample;
    double m_prior;
    /// For each row of the sample.
    Tensor m_heats;
};

} // namespace kindred
