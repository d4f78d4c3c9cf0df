#include "encoders/vit/vitnetwork.h"

namespace kindred {
namespace {

Tensor copyOf(const Matrix& matrix, Device device)
{
    return viewOf(matrix).to(torchDevice(device), at::kFloat, false, true);
}

/// A network that `PackedVit` cannot run gets fp32 for int16.
at::ScalarType floatType(Precision precision)
{
    if (precision == Precision::Bf16) {
        return at::kBFloat16;
    }
    return precision == Precision::Fp16 ? at::kHalf : at::kFloat;
}

} // namespace

VitNetwork::Dense::Dense(const Affine& layer, Precision precision, Device device)
    : weight(copyOf(layer.weight, device).to(floatType(precision))),
      bias(copyOf(layer.bias, device)[0].to(floatType(precision)))
{
}

VitNetwork::Norm::Norm(const Affine& layer, Device device)
    : weight(copyOf(layer.weight, device)[0]), bias(copyOf(layer.bias, device)[0])
{
}

VitNetwork::VitNetwork(const VitConfig& config, VitLayers layers, Precision precision,
                       Device device)
    : m_config(config), m_mean(255 * copyOf(layers.mean, device).view({3, 1, 1})),
      m_deviation(255 * copyOf(layers.deviation, device).view({3, 1, 1})),
      m_patches(layers.patches, precision, device), m_classToken(copyOf(layers.classToken, device)),
      m_positions(copyOf(layers.positions, device)), m_finalNorm(layers.finalNorm, device)
{
    const auto dense = [&](const Affine& layer) { return Dense(layer, precision, device); };
    for (VitLayers::Block& block : layers.blocks) {
        m_blocks.push_back({{block.attentionNorm, device},
                            dense(block.queryKeyValue),
                            dense(block.projection),
                            {block.mlpNorm, device},
                            dense(block.expand),
                            dense(block.contract),
                            block.gated});
        // A large model is never held twice.
        block = {};
    }
}

Tensor VitNetwork::operator()(const Tensor& pixels) const
{
    Tensor x = tokens(pixels);
    Tensor kept;
    for (const Block& block : m_blocks) {
        if (&block - m_blocks.data() == m_config.keptBlock()) {
            kept = x.flatten(1).clone();
        }
        const Tensor queryKeyValue = block.queryKeyValue(norm(x, block.attentionNorm));
        if (&block == &m_blocks.back() && m_config.pooling == Pooling::ClassToken) {
            // Nothing reads the patches after this, so they serve only as keys and values.
            x = x.slice(1, 0, 1).contiguous();
        }
        x += block.projection(attend(queryKeyValue, x.size(1)));
        const Tensor normed = norm(x, block.mlpNorm);
        if (block.gated) {
            const auto halves = block.expand(normed).chunk(2, -1);
            x += block.contract(at::silu(halves[0]) * halves[1]);
        } else {
            x += block.contract(at::gelu(block.expand(normed)));
        }
    }
    if (m_config.block == m_config.depth) {
        x = norm(x, m_finalNorm);
    }
    std::vector<Tensor> parts;
    if (m_config.pooling != Pooling::PatchMean) {
        parts.push_back(x.select(1, 0));
    }
    if (m_config.pooling != Pooling::ClassToken) {
        parts.push_back(x.slice(1, 1).mean(1));
    }
    if (m_config.keptBlock() >= 0) {
        parts.push_back(kept.defined() ? kept : x.flatten(1));
    }
    return at::cat(parts, 1);
}

Tensor VitNetwork::tokens(const Tensor& pixels) const
{
    const std::int64_t count = pixels.size(0);
    const std::int64_t size = m_config.patchSize;
    const Tensor scaled = (pixels.to(m_mean.device(), at::kFloat) - m_mean) / m_deviation;
    const Tensor patches = scaled.unfold(2, size, size)
                               .unfold(3, size, size)
                               .permute({0, 2, 3, 1, 4, 5})
                               .reshape({count, -1, 3 * size * size});
    return at::cat({m_classToken.expand({count, -1, -1}), m_patches(patches) + m_positions}, 1);
}

Tensor VitNetwork::norm(const Tensor& x, const Norm& norm) const
{
    return at::layer_norm(x, {m_config.width}, norm.weight, norm.bias, m_config.normEpsilon);
}

/// Attention for the first `queries` tokens: [N, tokens, 3 width] to [N, queries, width].
Tensor VitNetwork::attend(const Tensor& queryKeyValue, std::int64_t queries) const
{
    const Tensor split =
        queryKeyValue.unflatten(2, {3, m_config.heads, -1}).permute({2, 0, 3, 1, 4});
    const Tensor query = split[0].slice(2, 0, queries);
    // LibTorch's fused attention is very slow on 16-bit floats on the CPU.
    const bool fused = query.is_cuda() || query.scalar_type() == at::kFloat;
    const Tensor mixed =
        fused ? at::scaled_dot_product_attention(query, split[1], split[2], {}, 0, false, 1.0)
              : at::softmax(query.matmul(split[1].transpose(2, 3)), -1).matmul(split[2]);
    return mixed.transpose(1, 2).flatten(2);
}

} // namespace kindred
