#pragma once

#include "compute/features.h"
#include "compute/networks/model.h"
#include "compute/tensors.h"

#include <optional>
#include <stop_token>

namespace kindred {

constexpr int kRefinements = 3;

/// Layers that give each column of `rows` mean 0 and deviation 1, and then each row length 1.
Model standardiser(const Tensor& rows);

/// x.weight + bias, for `weight` [d] and a single `bias`.
struct Discriminant {
    Tensor weight;
    Tensor bias;

    Tensor operator()(const Tensor& x) const { return x.mv(weight) + bias; }
};

/// Centres rows, and divides them by the root of their covariance plus a ridge: its mean
/// eigenvalue, times 2d / n where the rows are that few. In the result, a ridge discriminant is a
/// difference of means.
class Whitener {
public:
    /// `rows` is [n, d].
    explicit Whitener(const Tensor& rows);

    Tensor operator()(const Tensor& x) const { return (x - m_mean).mm(m_transform); }
    /// The same function, of rows that have not been whitened.
    Discriminant unwhitened(const Discriminant& score) const;

private:
    Tensor m_mean;
    Tensor m_transform;
};

/// From whitened rows, of which the first `reference` are that and the rest the pool, a score that
/// is higher for images like the reference, at mean 0 and deviation 1 on it.
///
/// It starts as the difference of the two means, which is mostly noise where little of the pool has
/// shifted. Each of `refinements` then weights the pool's images by how likely they are to be
/// shifted, and takes the difference again. `evidence` [pool], if defined, adds to the log odds.
/// `chosen`, if defined, names the rows that count, in that order.
Discriminant fitDiscriminant(const Tensor& rows, std::int64_t reference,
                             int refinements = kRefinements, const Tensor& evidence = {},
                             const Tensor& chosen = {});

/// Log odds of being shifted, from an encoder's features alone: 0, but for the rows of `pool` that
/// lie unusually far from their neighbors in `reference`. Empty if stopped.
std::optional<Tensor> outlierEvidence(const Features& reference, const Features& pool,
                                      Device device, const std::stop_token& stop);

} // namespace kindred
