#pragma once

#include "compute/tensors.h"

#include <optional>
#include <string>

namespace kindred::distpu {

/// One batch under several linear heads. Every tensor is [rows, heads], or broadcasts to it.
struct Batch {
    Tensor logits;
    /// 1 for the rows that are in P, and for those in U.
    Tensor positive;
    Tensor unlabeled;
};

/// Mixes each row with row `partners[i]`.
struct Mixup {
    Tensor partners;
    double lambda = 1;
    /// Detached scores. Rows in P get 1 in their place.
    Tensor targets;
    /// Of the mixed images. If it is undefined the heads must be affine: the logit of a mixture is
    /// then the mixture of the logits, and no image is mixed.
    Tensor logits{};

    /// Each row of `x` mixed with its partner's, and never the lesser part.
    Tensor mixed(const Tensor& x) const;
};

struct Weights {
    double mu = 0;
    double nu = 0;
    double gamma = 0;
};

/// Each is [heads]. The last two are zero without mixup.
struct Terms {
    /// R_lab / (2 pi), as the authors' program scales it.
    Tensor alignment;
    Tensor entropy;
    Tensor mixup;
    Tensor mixedEntropy;
    /// The cross-entropy of a person's answers. Undefined while there are none.
    Tensor answers{};

    /// L, summed over the heads, which share no parameter.
    Tensor total(const Weights& weights) const;
};

/// The scores of logits that are first clamped to +-10.
Tensor scores(const Tensor& logits);

/// A batch with no row in P, or none in U, leaves out that half of the alignment.
Terms objective(const Batch& batch, double prior, const std::optional<Mixup>& mixup);

/// The mean cross-entropy [heads] of `logits` [n, heads] to `targets` [n, 1]. Undefined for no
/// rows.
Tensor answerLoss(const Tensor& logits, const Tensor& targets);

/// Averages head 0's terms between reports.
class LossLog {
public:
    void add(const Terms& terms);
    /// The means since the last call, by name.
    std::vector<std::pair<std::string, double>> take();

private:
    std::vector<Tensor> m_terms;
    std::vector<Tensor> m_answers;
};

} // namespace kindred::distpu
