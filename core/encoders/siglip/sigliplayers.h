#pragma once

// The layers of SigLIP (Zhai et al. 2023) and SigLIP 2 (Tschannen et al. 2025). Both were trained
// with the tanh form of GELU. The exact one takes its place here, and differs by under 0.0005.

#include "encoders/vit/weightreader.h"

namespace kindred {

/// `tower` is "vision_model." or "text_model.".
VitLayers::Block siglipBlock(const WeightReader& reader, const std::string& tower, int index,
                             int heads);

/// The image tower's head, in which one learned query attends to all patches.
Model siglipHead(const WeightReader& reader, int heads);

/// Gives what those layers give, but asks the one question once, where they ask it for every token.
class SiglipPooling {
public:
    /// `head` comes from `siglipHead`.
    explicit SiglipPooling(Model head);

    /// From [N, tokens, width] to [N, width].
    Tensor operator()(const Tensor& tokens) const;

private:
    /// [width, heads]: each head's query, taken back through its keys' weights.
    Tensor m_probes;
    /// [heads, head size, width] and [width].
    Tensor m_valueWeight;
    Tensor m_valueBias;
    /// The layers after the attention.
    Model m_rest;
};

} // namespace kindred
