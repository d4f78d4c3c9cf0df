#pragma once

#include "compute/tensors.h"
#include "encoders/vit/vitlayers.h"

namespace kindred {

/// Reads a checkpoint's layers as fp32. What it throws completes the sentence "The file cannot be
/// used: ".
class WeightReader {
public:
    explicit WeightReader(Weights weights) : m_weights(std::move(weights)) {}

    bool has(const std::string& name) const { return m_weights.contains(name); }
    Tensor tensor(const std::string& name) const;
    /// Only these rows of a large table are read.
    Tensor rowsOf(const std::string& name, std::span<const int> rows) const;

    Affine norm(const std::string& name) const;
    /// `scale` names a LayerScale that follows the layer.
    Affine dense(const std::string& name, const std::string& scale = {}) const;
    /// The three layers as one, with attention's scale folded into the query.
    Affine queryKeyValue(const std::array<std::string, 3>& names, int heads) const;

private:
    Weights m_weights;
};

} // namespace kindred
