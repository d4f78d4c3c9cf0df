#pragma once

// Methods in which a first model says how a second is trained.

#include "compute/training/trainer.h"

namespace kindred::rivals {

struct Pruning {
    /// The share of the positives that lie in U.
    double rho = 0;
    /// How many of U's highest are dropped. One always stays.
    std::int64_t dropped = 0;
};

/// From the out-of-fold chances of being labeled, of P and of U.
Pruning pruningFor(const Tensor& p, const Tensor& u);

/// Rank Pruning (Northcutt et al. 2017), in four stages.
void teachRankPruning(Trainer& trainer);

/// The second stage of PUbN (Hsieh et al. 2019), without biased negatives.
class Pubn : public Objective {
public:
    /// `frozen` has the first stage's logit for every image, and `threshold` is h as a logit.
    Pubn(Tensor frozen, double threshold) : m_frozen(std::move(frozen)), m_threshold(threshold) {}

    Loss loss(const Minibatch& batch, const Network& network, Sampler& sampler) override;

private:
    Tensor m_frozen;
    double m_threshold;
};

/// In two stages.
void teachPubn(Trainer& trainer);

} // namespace kindred::rivals
