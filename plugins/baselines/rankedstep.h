#pragma once

#include "compute/networks/layers.h"
#include "compute/training/heads.h"

namespace kindred {

/// `scores` are the pool's outputs from `layers`, times `weight`. They are spread to four logits a
/// deviation, and cut at the prior.
inline Step rankedStep(const Problem& problem, const Model& layers, const Tensor& weight,
                       const Tensor& scores, const Tensor& ranks)
{
    const Tensor slope = 4 / scores.std(false).clamp_min(1e-9);
    Step step{.logits = toVector(slope * scores),
              .model = joined(layers, {linearLayer(slope * weight, at::zeros({}))})};
    if (problem.positives->rows >= kMinPicksToHoldOut) {
        step.heldOutRanks = toVector(ranks);
    }
    moveCut(step, problem.prior.value);
    return step;
}

} // namespace kindred
