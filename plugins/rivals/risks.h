#pragma once

// Objectives that need only a batch's logits: `p` of the positives and `u` of the unlabeled.

#include "compute/training/objective.h"

#include <functional>

namespace kindred::rivals {

/// With the sigmoid loss l(z) = sigmoid(-z), or the logistic loss ln(1 + exp(-z)).
struct Risks {
    enum class Surrogate : std::uint8_t { Sigmoid, Logistic };

    Risks(const Tensor& p, const Tensor& u, double prior, Surrogate surrogate = Surrogate::Sigmoid);

    /// Rp+ = E_P l(f).
    Tensor positive;
    /// N = E_U l(-f) - pi E_P l(-f).
    Tensor negative;

    /// `total`, with these two to plot.
    Loss plotted(const Tensor& total) const;
    /// nnPU's rule: the weighted sum while N >= 0, and else the weighted -N alone.
    Loss nonNegative(double onPositive, double onNegative) const;
};

using Formula = std::function<Loss(const Tensor& p, const Tensor& u, double prior)>;

Loss naive(const Tensor& p, const Tensor& u, double prior);
Loss upu(const Tensor& p, const Tensor& u, double prior);
Loss nnpu(const Tensor& p, const Tensor& u, double prior);
Loss apu(const Tensor& p, const Tensor& u, double prior);
Loss imbpu(const Tensor& p, const Tensor& u, double prior);
/// `u` is in a random order, so its runs of `setSize` are random subsets.
Loss setAware(const Tensor& p, const Tensor& u, double prior, std::int64_t setSize);

class Plain : public Objective {
public:
    explicit Plain(Formula formula) : m_formula(std::move(formula)) {}

    Loss loss(const Minibatch& batch, const Network& network, Sampler& sampler) override;

private:
    Formula m_formula;
};

/// nnPU with the logistic loss, cut at the prior.
class Pusb : public Plain {
public:
    Pusb();

    double cut(const Tensor& pool, double prior) const override;
};

class DcPu : public Objective {
public:
    explicit DcPu(at::Device device);

    Loss loss(const Minibatch& batch, const Network& network, Sampler& sampler) override;
    std::vector<Tensor> state() const override { return {m_floor, m_multiplier}; }

private:
    /// w and T.
    Tensor m_floor;
    Tensor m_multiplier;
};

} // namespace kindred::rivals
