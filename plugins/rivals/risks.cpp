#include "rivals/risks.h"

#include "compute/training/heads.h"

namespace kindred::rivals {
namespace {

/// Where a person has ruled out all of U's negatives, 1 - pi would be 0.
double negativeShare(double prior)
{
    return std::max(1 - prior, 1e-3);
}

} // namespace

Risks::Risks(const Tensor& p, const Tensor& u, double prior, Surrogate surrogate)
{
    const auto l = [surrogate](const Tensor& z) {
        return surrogate == Surrogate::Sigmoid ? at::sigmoid(-z) : at::softplus(-z);
    };
    positive = l(p).mean();
    negative = l(-u).mean() - prior * l(-p).mean();
}

Loss Risks::plotted(const Tensor& total) const
{
    return {total, {{"positive risk", positive}, {"negative risk", negative}}};
}

Loss Risks::nonNegative(double onPositive, double onNegative) const
{
    return plotted(at::where(negative >= 0, onPositive * positive + onNegative * negative,
                             -onNegative * negative));
}

Loss naive(const Tensor& p, const Tensor& u, double)
{
    const Tensor total = twoClassLoss(p, u);
    return {total, {{"cross-entropy", total}}};
}

Loss upu(const Tensor& p, const Tensor& u, double prior)
{
    const Risks risks(p, u, prior);
    return risks.plotted(prior * risks.positive + risks.negative);
}

Loss nnpu(const Tensor& p, const Tensor& u, double prior)
{
    return Risks(p, u, prior).nonNegative(prior, 1);
}

Loss apu(const Tensor& p, const Tensor& u, double prior)
{
    const Risks risks(p, u, prior);
    return risks.plotted(prior * risks.positive + risks.negative.abs());
}

Loss imbpu(const Tensor& p, const Tensor& u, double prior)
{
    return Risks(p, u, prior).nonNegative(0.5, 0.5 / negativeShare(prior));
}

Loss setAware(const Tensor& p, const Tensor& u, double prior, std::int64_t setSize)
{
    const std::int64_t size = std::min(setSize, u.size(0));
    const Tensor sets = u.unfold(0, size, size);
    const auto logOfMeanScore = [size](const Tensor& f) {
        return at::log_sigmoid(f).logsumexp(1) - std::log(size);
    };
    const Tensor onP = at::softplus(-p).mean();
    const Tensor onSets =
        -(prior * logOfMeanScore(sets) + (1 - prior) * logOfMeanScore(-sets)).mean();
    return {onP + onSets, {{"positives", onP}, {"sets", onSets}}};
}

Loss Plain::loss(const Minibatch& batch, const Network&, Sampler&)
{
    return m_formula(batch.ofP(batch.pass.logits), batch.ofU(batch.pass.logits), batch.prior);
}

Pusb::Pusb()
    : Plain([](const Tensor& p, const Tensor& u, double prior) {
          return Risks(p, u, prior, Risks::Surrogate::Logistic).nonNegative(prior, 1);
      })
{
}

double Pusb::cut(const Tensor& pool, double prior) const
{
    return cutFor(pool.unsqueeze(1), prior).item<double>();
}

DcPu::DcPu(at::Device device) : m_floor(at::zeros({}, device)), m_multiplier(at::zeros({}, device))
{
}

Loss DcPu::loss(const Minibatch& batch, const Network&, Sampler&)
{
    const double prior = batch.prior;
    const Risks risks(batch.ofP(batch.pass.logits), batch.ofU(batch.pass.logits), prior);
    const Tensor h = risks.positive - risks.negative / negativeShare(prior);
    m_floor.lerp_((1 - prior) * risks.positive.detach().to(at::kFloat), 0.5);
    const Tensor total = prior * risks.positive + at::maximum(m_floor.clone(), risks.negative) +
                         m_multiplier.clone() * h + 0.001 * h.square();
    m_multiplier += 0.002 * h.detach();
    return risks.plotted(total);
}

} // namespace kindred::rivals
