#pragma once

#include "compute/methods/method.h"
#include "compute/training/sampler.h"

namespace kindred {

/// A person's corrections, as an objective wants them at one step.
class Answers {
public:
    /// `pool` has an entry for each image: its features [N, d], or in their place its number [N].
    Answers(const Steering& steering, Tensor pool);

    /// Takes in the corrections that have come due. Returns whether there were any.
    bool advanceTo(int step);

    /// The rows that remain in U: all but known negatives and vetoed images.
    const Tensor& unlabeled() const { return m_unlabeled; }
    /// The features [n, d] of the known negatives.
    Tensor negatives() const;
    /// The share of U that is positive, if `prior` of the whole pool is.
    double priorAmongUnlabeled(double prior) const;

    /// The features [n, d] of the images with an answer, and their targets [n, 1]. Of very many, it
    /// draws a batch.
    std::pair<Tensor, Tensor> batch(Sampler& sampler) const;

private:
    const Steering* m_steering;
    Tensor m_pool;
    std::int64_t m_due = -1;
    std::int64_t m_negatives = 0;
    Tensor m_unlabeled;
    Tensor m_features;
    Tensor m_targets;
};

} // namespace kindred
