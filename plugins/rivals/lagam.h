#pragma once

#include "compute/training/objective.h"

namespace kindred::rivals {

/// Cross-entropy to soft `labels`, in which each class weighs a half.
Tensor balancedLoss(const Tensor& logits, const Tensor& labels);

/// The mean of -ln softmax(`similarity` / 0.07) over each row's `alike` columns, and then over the
/// rows. Both are [n, n], and every row has a column that is alike.
Tensor contrastiveLoss(const Tensor& similarity, const Tensor& alike);

/// Each row's group after a few rounds of k-means by cosine, which start from the first rows.
Tensor groupsOf(const Tensor& unitRows, std::int64_t groups);

/// For each row of `hidden` [n, d], whether raising its label would lower the loss on the `support`
/// [m, d] with `supportLabels`, after one step of `layer` on `labels`.
Tensor lookAhead(const LiveLayer& layer, const Tensor& hidden, const Tensor& labels,
                 const Tensor& support, const Tensor& supportLabels);

/// LaGAM (Long et al. 2024), with its groups and neighbors found within a batch.
class Lagam : public Objective {
public:
    /// `labels` [images] is 1 in P and 0 elsewhere. `contrast` weighs the contrastive terms.
    Lagam(Tensor labels, double contrast) : m_labels(std::move(labels)), m_contrast(contrast) {}

    Loss loss(const Minibatch& batch, const Network& network, Sampler& sampler) override;
    std::vector<Tensor> state() const override { return {m_labels}; }

private:
    void moveLabels(const Minibatch& batch, const Network& network);

    Tensor m_labels;
    double m_contrast;
};

} // namespace kindred::rivals
