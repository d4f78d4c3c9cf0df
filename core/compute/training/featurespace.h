#pragma once

#include "compute/networks/model.h"
#include "compute/tensors.h"

#include <optional>
#include <stop_token>

namespace kindred {

/// Features as linear methods want them: each part at length 1, joined, less the pool's mean, and
/// at length 1 again. A "direction" is a column of a [d, heads] tensor.
class FeatureSpace {
public:
    /// Empty if stopped.
    static std::optional<FeatureSpace> create(const Matrix& pool, const Matrix& positives,
                                              int parts, Device device,
                                              const std::stop_token& stop);

    /// [N, d] and [n, d].
    const Tensor& pool() const { return m_pool; }
    const Tensor& positives() const { return m_positives; }

    /// They take an encoder's features to this space.
    const Model& layers() const { return m_layers; }

    /// This space with the covariance that the pool would have if it held these positives too.
    FeatureSpace withPositives(const std::vector<std::int64_t>& rows) const;

    /// The model that takes an encoder's features to the logit x.weight + bias in this space.
    Model model(const Tensor& weight, const Tensor& bias) const;

    /// (C + ridge * mean eigenvalue)^-1 directions, for the pool's covariance C.
    Tensor whiten(const Tensor& directions, double ridge) const;
    /// Scales each direction so that the pool's scores along it have a deviation of 1.
    Tensor atUnitDeviation(const Tensor& directions) const;
    /// The pool along its `count` main axes, with rows at length 1.
    Tensor compressedPool(std::int64_t count) const;

private:
    FeatureSpace() = default;

    void setCovariance(const Tensor& covariance);

    Model m_layers;
    Tensor m_pool;
    Tensor m_positives;
    /// The covariance's eigenvectors [d, d] and eigenvalues [d, 1], smallest first.
    Tensor m_axes;
    Tensor m_variances;
};

} // namespace kindred
