#pragma once

#include "compute/tensors.h"
#include "encoders/vit/vitlayers.h"

#include <vector>

namespace kindred {

/// The forward pass of ViT and DINOv2, up to the configured block, in LibTorch's operators. Any
/// number of threads may call it at once.
class VitNetwork {
public:
    VitNetwork(const VitConfig& config, VitLayers layers, Precision precision, Device device);

    /// `pixels` is [N, 3, 224, 224] RGB bytes on any device. Returns [N, featureSize] in fp32,
    /// followed in each row by the tokens after the config's `keptBlock`, if it has one.
    Tensor operator()(const Tensor& pixels) const;

private:
    struct Norm {
        Norm(const Affine& layer, Device device);

        Tensor weight;
        Tensor bias;
    };

    /// A frozen linear layer whose products and results are in the precision's float type.
    struct Dense {
        Dense(const Affine& layer, Precision precision, Device device);
        Tensor operator()(const Tensor& x) const
        {
            return at::linear(x.to(weight.scalar_type()), weight, bias);
        }

        Tensor weight;
        Tensor bias;
    };

    struct Block {
        Norm attentionNorm;
        Dense queryKeyValue;
        Dense projection;
        Norm mlpNorm;
        Dense expand;
        Dense contract;
        bool gated = false;
    };

    Tensor tokens(const Tensor& pixels) const;
    Tensor norm(const Tensor& x, const Norm& norm) const;
    Tensor attend(const Tensor& queryKeyValue, std::int64_t queries) const;

    VitConfig m_config;

    Tensor m_mean;
    Tensor m_deviation;
    Dense m_patches;
    Tensor m_classToken;
    Tensor m_positions;
    std::vector<Block> m_blocks;
    Norm m_finalNorm;
};

} // namespace kindred
