#include "rivals/vpu.h"

namespace kindred::rivals {

Loss Vpu::loss(const Minibatch& batch, const Network& network, Sampler& sampler)
{
    const Tensor logScores = at::log_sigmoid(batch.pass.logits);
    const Tensor u = batch.ofU(logScores);
    const Tensor variational = u.logsumexp(0) - std::log(u.size(0)) - batch.ofP(logScores).mean();

    const double m = sampler.beta(0.3);
    const Tensor partners = at::arange(batch.unlabeled, u.device()) % batch.positives;
    const Tensor mixed = network.logitsFromStem(
        at::lerp(batch.pass.stem.index_select(0, partners), batch.ofU(batch.pass.stem), m));
    const Tensor target = (m * u.exp() + (1 - m)).clamp_min(1e-12);
    const Tensor mixup = (target.log() - at::log_sigmoid(mixed)).square().mean();
    return {variational + m_weight * mixup, {{"variational", variational}, {"mixup", mixup}}};
}

double Vpu::cut(const Tensor& pool, double) const
{
    return at::logit(pool.max().to(at::kDouble).sigmoid() / 2).item<double>();
}

} // namespace kindred::rivals
