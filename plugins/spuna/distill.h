#pragma once

#include "compute/networks/model.h"
#include "compute/tensors.h"

#include <optional>
#include <stop_token>

namespace kindred::spuna {

/// One hidden layer with ReLU, and one logit.
struct Perceptron {
    /// [hidden, d], [hidden], [hidden] and a single value.
    Tensor hiddenWeight;
    Tensor hiddenBias;
    Tensor weight;
    Tensor bias;

    Tensor operator()(const Tensor& x) const;
    Model layers() const;

    /// `own` times this, plus x.direction. Two more units carry that, as relu(t) - relu(-t).
    Perceptron blended(double own, const Tensor& direction) const;
};

/// Trains it by cross-entropy on balanced batches of the two banks, whose rows have length 1. Empty
/// if stopped.
std::optional<Perceptron> distill(const Tensor& positives, const Tensor& negatives,
                                  std::uint64_t seed, const std::stop_token& stop);

} // namespace kindred::spuna
