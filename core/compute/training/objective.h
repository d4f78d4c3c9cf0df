#pragma once

#include "compute/networks/network.h"
#include "compute/training/sampler.h"

namespace kindred {

/// One batch, after the network has seen it: positives, then unlabeled images, then the images that
/// a person has answered for.
struct Minibatch {
    Tensor x;
    /// Each image's number among the positives and then the pool.
    Tensor rows;
    Pass pass;
    std::int64_t positives = 0;
    std::int64_t unlabeled = 0;
    /// The 1 or 0 of each answer.
    Tensor answers{};
    /// The share of U that is positive.
    double prior = 0;
    /// Within the stage: finished epochs, and the share of it that is done.
    int epoch = 0;
    double progress = 0;

    /// The part of a tensor with an entry for each image that belongs to P, to U, or to either.
    Tensor ofP(const Tensor& values) const { return values.slice(0, 0, positives); }
    Tensor ofU(const Tensor& values) const { return ofBoth(values).slice(0, positives); }
    Tensor ofBoth(const Tensor& values) const { return values.slice(0, 0, positives + unlabeled); }
    Tensor ofAnswers(const Tensor& values) const { return values.slice(0, positives + unlabeled); }
};

/// Each tensor is a scalar.
struct Loss {
    /// What is descended on.
    Tensor total;
    /// What is plotted.
    std::vector<std::pair<std::string, Tensor>> terms{};
};

/// What the shared trainer descends on. The trainer adds the cross-entropy of a person's answers.
class Objective {
public:
    Objective() = default;
    Objective(const Objective&) = delete;
    Objective& operator=(const Objective&) = delete;
    virtual ~Objective() = default;

    /// Called once for each step, and may update `state()`.
    virtual Loss loss(const Minibatch& batch, const Network& network, Sampler& sampler) = 0;

    /// Other networks that descend on the same loss.
    virtual std::vector<Network> companions() const { return {}; }
    /// All else that it carries from step to step. A checkpoint is restored by writing to these.
    virtual std::vector<Tensor> state() const { return {}; }
    /// The logit that is to score 0.5, given those of the pool [N] and the prior.
    virtual double cut(const Tensor&, double) const { return 0; }
};

/// -t ln s - (1 - t) ln (1 - s), for s = sigmoid(f).
inline Tensor crossEntropy(const Tensor& f, const Tensor& t)
{
    return at::softplus(f) - t * f;
}

/// The cross-entropy of `p` to 1 and of `u` to 0, with `weight` on the one and the rest on the
/// other.
inline Tensor twoClassLoss(const Tensor& p, const Tensor& u, double weight = 0.5)
{
    return weight * at::softplus(-p).mean() + (1 - weight) * at::softplus(u).mean();
}

} // namespace kindred
