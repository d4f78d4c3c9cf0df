#pragma once

#include "compute/networks/model.h"
#include "encoders/vit/vitconfig.h"

namespace kindred {

/// A linear layer's weight [outputs, inputs], or a norm's [1, width], with its bias.
struct Affine {
    Matrix weight;
    Matrix bias;
};

inline Layer layerOf(Layer::Kind kind, const Affine& layer)
{
    return {kind, 1, layer.weight, layer.bias};
}

/// A checkpoint up to the configured block, in one form for every family. LayerScale is folded into
/// the layer before it, and attention's 1 / sqrt(head size) into the query.
struct VitLayers {
    struct Block {
        Affine attentionNorm;
        Affine queryKeyValue;
        Affine projection;
        Affine mlpNorm;
        Affine expand;
        Affine contract;
        /// SwiGLU on the two halves of `expand`, in place of GELU.
        bool gated = false;
    };

    /// [1, 3], for pixels in [0, 1].
    Matrix mean;
    Matrix deviation;
    /// A patch's values go by color, then row, then column.
    Affine patches{};
    /// [1, width], with its position added. It has no row in SigLIP.
    Matrix classToken{};
    /// [patches, width], for an input of `kEncoderInputSize`.
    Matrix positions{};
    std::vector<Block> blocks{};
    Affine finalNorm{};
    /// In SigLIP, the layers that pool the normed tokens to the features.
    Model head{};
};

/// The encoder's tensors up to the configured block, under their names in a model with no head.
Weights encoderWeights(const VitConfig& config, const Weights& checkpoint);

/// The error completes the sentence "The file cannot be used: ".
Result<VitLayers> readVitLayers(const VitConfig& config, const Weights& checkpoint);

/// The layer with which the checkpoint classifies. The error is as above.
Result<Layer> readClassifier(const Weights& checkpoint);

/// One block as layers on tokens.
Model blockLayers(int heads, const VitLayers::Block& block);
/// These two lead from the tokens after the configured block to the features.
Model finalNormLayers(const VitConfig& config, const VitLayers& layers);
Model poolingLayers(const VitConfig& config, const VitLayers& layers);
/// The blocks that `config` tunes, as a model from the tokens that enter them to the features.
Model tunedLayers(const VitConfig& config, const VitLayers& layers);

} // namespace kindred
