#include "rivals/lagam.h"

namespace kindred::rivals {
namespace {

constexpr double kTemperature = 0.07;
constexpr double kMixupAlpha = 4;
constexpr double kViewNoise = 0.5;
constexpr std::int64_t kGroups = 5;
constexpr std::int64_t kNeighbors = 10;
/// The part of the training before labels move.
constexpr double kWarmUp = 0.25;
constexpr double kFirstRate = 0.05;
constexpr double kLastRate = 0.2;
constexpr double kLookAheadRate = 1e-3;

/// The terms over two views, groups and neighbors, summed.
Tensor contrastOf(const Tensor& first, const Tensor& second)
{
    const Tensor z = unitRows(first);
    const Tensor similarity = z.mm(unitRows(second).t());
    const Tensor groups = groupsOf(z.detach(), kGroups);
    const Tensor nearest =
        std::get<1>(z.detach().mm(z.detach().t()).topk(std::min(kNeighbors + 1, z.size(0))));
    return contrastiveLoss(similarity, at::eye(z.size(0), z.options())) +
           contrastiveLoss(similarity, groups.unsqueeze(1).eq(groups).to(z.dtype())) +
           contrastiveLoss(similarity, at::zeros_like(similarity).scatter(1, nearest, 1));
}

} // namespace

Tensor balancedLoss(const Tensor& logits, const Tensor& labels)
{
    const auto mean = [](const Tensor& values, const Tensor& weights) {
        return (values * weights).sum() / weights.sum().clamp_min(1e-6);
    };
    return (mean(at::softplus(-logits), labels) + mean(at::softplus(logits), 1 - labels)) / 2;
}

Tensor contrastiveLoss(const Tensor& similarity, const Tensor& alike)
{
    return -((at::log_softmax(similarity / kTemperature, 1) * alike).sum(1) / alike.sum(1)).mean();
}

Tensor groupsOf(const Tensor& unitRows, std::int64_t groups)
{
    Tensor centres = unitRows.slice(0, 0, groups);
    for (int round = 0; round < 4; ++round) {
        const Tensor nearest = unitRows.mm(centres.t()).argmax(1);
        centres = kindred::unitRows(at::zeros_like(centres).index_add(0, nearest, unitRows));
    }
    return unitRows.mm(centres.t()).argmax(1);
}

Tensor lookAhead(const LiveLayer& layer, const Tensor& hidden, const Tensor& labels,
                 const Tensor& support, const Tensor& supportLabels)
{
    const at::NoGradGuard noGradient;
    const auto withOne = [](const Tensor& rows) { return at::constant_pad_nd(rows, {0, 1}, 1); };
    const auto gradient = [](const Tensor& rows, const Tensor& w, const Tensor& targets) {
        return rows.t().mv(rows.mv(w).sigmoid() - targets) / rows.size(0);
    };
    const Tensor z = withOne(hidden);
    const Tensor w = at::cat({layer.weight.flatten(), layer.bias});
    const Tensor ahead = w - kLookAheadRate * gradient(z, w, labels);
    // A higher label moves the step along the image's own row.
    return z.mv(gradient(withOne(support), ahead, supportLabels)) < 0;
}

void Lagam::moveLabels(const Minibatch& batch, const Network& network)
{
    const Tensor hidden = batch.pass.hidden.detach();
    const Tensor positives = batch.ofP(hidden);
    Tensor negatives =
        batch.ofAnswers(hidden).index_select(0, batch.answers.eq(0).nonzero().flatten());
    if (negatives.size(0) == 0) {
        // Spread over all that the prior calls negative. With the easiest alone, labels run to 1.
        const double below = (1 - batch.prior) * static_cast<double>(batch.unlabeled - 1);
        const Tensor places =
            at::linspace(0, below, batch.positives, hidden.device()).to(at::kLong);
        negatives =
            batch.ofU(hidden).index_select(0, batch.ofU(batch.pass.logits).argsort().take(places));
    }
    // As many of each class, so that the support's own balance moves no label.
    negatives =
        negatives.index_select(0, at::arange(batch.positives, hidden.device()) % negatives.size(0));
    const Tensor ones = hidden.new_ones(batch.positives);
    const Tensor rows = batch.ofU(batch.rows);
    const Tensor labels = m_labels.take(rows);
    const Tensor rises = lookAhead(network.lastLayer(), batch.ofU(hidden), labels,
                                   at::cat({positives, negatives}), at::cat({ones, 1 - ones}));
    const double rate =
        std::lerp(kFirstRate, kLastRate, (batch.progress - kWarmUp) / (1 - kWarmUp));
    m_labels.index_copy_(0, rows, at::lerp(labels, rises.to(labels.dtype()), rate));
}

Loss Lagam::loss(const Minibatch& batch, const Network& network, Sampler& sampler)
{
    if (batch.progress >= kWarmUp) {
        moveLabels(batch, network);
    }
    const Tensor labels = m_labels.take(batch.ofBoth(batch.rows));
    const Tensor labeled = balancedLoss(batch.ofBoth(batch.pass.logits), labels);

    const Tensor partners = sampler.permutation(labels.size(0));
    const double lambda = sampler.beta(kMixupAlpha);
    const auto mixed = [&](const Tensor& x) {
        return at::lerp(x.index_select(0, partners), x, lambda);
    };
    const Tensor mixup =
        balancedLoss(network.logitsFromStem(mixed(batch.ofBoth(batch.pass.stem))), mixed(labels));

    const Tensor x = batch.ofU(batch.x);
    const Tensor contrast = contrastOf(batch.ofU(batch.pass.hidden),
                                       network(x + sampler.noise(x.sizes(), kViewNoise)).hidden);
    return {labeled + mixup + m_contrast * contrast,
            {{"labels", labeled}, {"mixup", mixup}, {"contrast, weighted", m_contrast * contrast}}};
}

} // namespace kindred::rivals
