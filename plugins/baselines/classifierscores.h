#pragma once

// Out-of-distribution scores on the encoder's own classifier. Each changes the energy score, which
// is the log-sum-exp of the classifier's logits. None learns from the pool.

#include "compute/methods/method.h"

namespace kindred {

class ClassifierScore : public ClassifierMethod {
public:
    void fit(const Problem& problem, const Options& options, const std::stop_token& stop,
             const Observer& observer) const final;

    /// Layers from features to the published score, which is high for images like the `reference`.
    virtual Model scoreLayers(const Layer& classifier, const Matrix& reference,
                              const Options& options) const = 0;
};

/// Clips the features at a high percentile of the reference's (Sun et al. 2021).
class ReAct : public ClassifierScore {
public:
    MethodInfo info() const override;
    Model scoreLayers(const Layer& classifier, const Matrix& reference,
                      const Options& options) const override;
};

/// ASH-S keeps and scales up each image's highest features (Djurisic et al. 2023).
class Ash : public ClassifierScore {
public:
    MethodInfo info() const override;
    Model scoreLayers(const Layer& classifier, const Matrix& reference,
                      const Options& options) const override;
};

/// Subtracts a virtual logit, which grows with the distance from the reference's principal subspace
/// (Wang et al. 2022).
class Vim : public ClassifierScore {
public:
    MethodInfo info() const override;
    Model scoreLayers(const Layer& classifier, const Matrix& reference,
                      const Options& options) const override;
};

} // namespace kindred
