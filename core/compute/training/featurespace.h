#pragma once

#include "compute/neighbors/neighbors.h"
#include "compute/networks/model.h"

#include <optional>
#include <stop_token>

namespace kindred {

/// Features as linear methods want them: each part at length 1, joined, less the pool's mean, and
/// at length 1 again. A "direction" is a column of a [d, heads] tensor.
class FeatureSpace {
public:
    /// It has no positives yet. Empty if stopped.
    static std::optional<FeatureSpace> create(const Features& pool, int parts, Device device,
                                              const std::stop_token& stop);

    /// The same as `create` and `keepNeighbors` gave for this pool before, from what they worked
    /// out.
    static std::optional<FeatureSpace> restore(const Features& pool, int parts, Device device,
                                               const Tensor& axes, const Tensor& variances,
                                               Nearest neighbors, const std::stop_token& stop);
    const Tensor& axes() const { return m_axes; }
    const Tensor& variances() const { return m_variances; }

    /// The same space with other positives, given as an encoder's features. It shares the pool.
    FeatureSpace forPositives(const Matrix& positives) const;
    /// The same space with more rows at the end of its pool. They affect nothing about the others,
    /// and are nobody's neighbors.
    FeatureSpace extended(const Features& more) const;

    /// It still compresses other rows, and takes next to no memory.
    FeatureSpace withoutPool() const;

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
    /// [heads]: the deviation of the pool's scores along each direction.
    Tensor deviationAlong(const Tensor& directions) const;
    /// Scales each direction so that the pool's scores along it have a deviation of 1.
    Tensor atUnitDeviation(const Tensor& directions) const;

    /// Rows of this space along the pool's 128 main axes, at length 1. Neighbors found there serve
    /// as well as those in the full space.
    Tensor compress(const Tensor& rows) const;
    const Tensor& compressedPool() const { return m_compressed; }

    /// Finds the pool's neighbors, and keeps them for `neighbors`. False if stopped.
    bool keepNeighbors(std::int64_t k, const std::stop_token& stop, Search search);
    /// Each row's `k` nearest others in the compressed pool. Empty if stopped.
    std::optional<Nearest> neighbors(std::int64_t k, const std::stop_token& stop,
                                     Search search = Search::Exact) const;

private:
    FeatureSpace() = default;

    /// It has its pool, but no covariance yet.
    static std::optional<FeatureSpace> centered(const Features& pool, int parts, Device device,
                                                const std::stop_token& stop);
    void setCovariance(const Tensor& covariance);
    void compressPool();

    Model m_layers;
    Tensor m_pool;
    /// Before it was extended.
    std::int64_t m_size = 0;
    Tensor m_mean;
    Tensor m_positives;
    /// The covariance's eigenvectors [d, d] and eigenvalues [d, 1], smallest first.
    Tensor m_axes;
    Tensor m_variances;
    Tensor m_mainAxes;
    Tensor m_compressed;
    std::optional<Nearest> m_neighbors;
};

} // namespace kindred
