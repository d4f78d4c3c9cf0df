#pragma once

#include "compute/networks/model.h"
#include "encoders/vit/vitconfig.h"

namespace kindred {

/// SigLIP's text tower, on the CPU in fp32. Any number of threads may use it at once. An error
/// completes the sentence "The file cannot be used: ".
class TextTower {
public:
    /// The bytes of `weights` must outlive the result, since the vocabulary's vectors are read from
    /// them as they are needed.
    static Result<TextTower> load(const Weights& weights, int heads);

    /// How many tokens it takes.
    std::int64_t length() const { return m_positions.rows; }
    /// A vector of length 1, in the space of the image tower's features.
    Result<std::vector<float>> embed(std::span<const int> tokens) const;

private:
    Weights m_weights;
    Matrix m_positions;
    Model m_blocks;
    Model m_head;
};

} // namespace kindred
