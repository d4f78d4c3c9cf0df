#include "compute/encoders/vitnetwork.h"

#include "compute/encoders/packedattention.h"

#include <cmath>
#include <cstring>
#include <format>
#include <stdexcept>

namespace kindred {

/// Turns a checkpoint's named tensors into layers.
class VitNetwork::Reader {
public:
    Reader(const VitConfig& config, const Weights& weights, Precision precision, Device device)
        : m_config(config), m_weights(&weights), m_precision(precision),
          m_device(torchDevice(device))
    {
        // A checkpoint with a classifier keeps its encoder under the family's name.
        for (const std::string prefix : {"vit.", "dinov2."}) {
            if (weights.contains(prefix + "embeddings.cls_token")) {
                m_prefix = prefix;
            }
        }
    }

    Precision precision() const { return m_precision; }

    Tensor tensor(const std::string& name) const
    {
        static const std::map<std::string, at::ScalarType> types{
            {"F32", at::kFloat}, {"F16", at::kHalf}, {"BF16", at::kBFloat16}};
        if (!has(name)) {
            throw std::runtime_error(std::format("it has no tensor \"{}\".", name));
        }
        const StoredTensor& stored = m_weights->at(m_prefix + name);
        if (!types.contains(stored.type)) {
            throw std::runtime_error(std::format("\"{}\" holds {}.", name, stored.type));
        }
        const auto type = types.at(stored.type);
        if (c10::multiply_integers(stored.shape) * at::elementSize(type) != stored.bytes.size()) {
            throw std::runtime_error(std::format("\"{}\" does not fill its shape.", name));
        }
        const Tensor copy = at::empty(stored.shape, type);
        std::memcpy(copy.data_ptr(), stored.bytes.data(), stored.bytes.size());
        return copy.to(m_device, at::kFloat);
    }

    Norm norm(const std::string& name) const
    {
        return {tensor(name + ".weight"), tensor(name + ".bias")};
    }

    /// `scale` names a LayerScale that follows the layer. It is folded into the weights.
    Dense dense(const std::string& name, const std::string& scale = {}) const
    {
        Tensor weight = tensor(name + ".weight").flatten(1);
        Tensor bias = tensor(name + ".bias");
        if (has(scale)) {
            weight *= tensor(scale).unsqueeze(1);
            bias *= tensor(scale);
        }
        return {weight, bias, m_precision};
    }

    Block block(int index) const
    {
        const std::string layer = std::format("encoder.layer.{}.", index);
        const bool dino = m_config.family == VitFamily::Dinov2;
        const bool gated = has(layer + "mlp.weights_in.weight");
        std::string expand = dino ? "mlp.fc1" : "intermediate.dense";
        std::string contract = dino ? "mlp.fc2" : "output.dense";
        if (gated) {
            expand = "mlp.weights_in";
            contract = "mlp.weights_out";
        }
        return {norm(layer + (dino ? "norm1" : "layernorm_before")),
                queryKeyValue(layer + "attention.attention."),
                dense(layer + "attention.output.dense", layer + "layer_scale1.lambda1"),
                norm(layer + (dino ? "norm2" : "layernorm_after")),
                dense(layer + expand),
                dense(layer + contract, layer + "layer_scale2.lambda1"),
                gated};
    }

    /// [patches, width], resampled from the grid that the model was trained with.
    Tensor patchPositions() const
    {
        const Tensor stored = tensor("embeddings.position_embeddings")[0].slice(0, 1);
        const std::int64_t from = std::lround(std::sqrt(stored.size(0)));
        const std::int64_t to = kEncoderInputSize / m_config.patchSize;
        const Tensor grid = stored.t().reshape({1, m_config.width, from, from});
        return at::upsample_bicubic2d(grid, {to, to}, false).flatten(2)[0].t().contiguous();
    }

    /// One value for each colour, on the scale of bytes.
    Tensor perChannel(at::ArrayRef<float> imageNet) const
    {
        const bool dino = m_config.family == VitFamily::Dinov2;
        return ((dino ? at::tensor(imageNet) : at::full({3}, 0.5F)) * 255)
            .view({3, 1, 1})
            .to(m_device);
    }

private:
    bool has(const std::string& name) const { return m_weights->contains(m_prefix + name); }

    /// The three projections as one layer, with attention's 1 / sqrt(head size) in the query.
    Dense queryKeyValue(const std::string& layer) const
    {
        std::vector<Tensor> weights;
        std::vector<Tensor> biases;
        for (const std::string& name : {layer + "query", layer + "key", layer + "value"}) {
            weights.push_back(tensor(name + ".weight"));
            biases.push_back(has(name + ".bias") ? tensor(name + ".bias")
                                                 : weights.back().new_zeros(m_config.width));
        }
        const double scale = std::sqrt(static_cast<double>(m_config.heads) / m_config.width);
        weights[0] *= scale;
        biases[0] *= scale;
        return {at::cat(weights), at::cat(biases), m_precision};
    }

    VitConfig m_config;
    const Weights* m_weights;
    Precision m_precision;
    at::Device m_device;
    std::string m_prefix;
};

VitNetwork::VitNetwork(const VitConfig& config, const Weights& weights, Precision precision,
                       Device device)
    : VitNetwork(config, Reader(config, weights, precision, device))
{
}

VitNetwork::VitNetwork(const VitConfig& config, const Reader& reader)
    : m_config(config), m_precision(reader.precision()),
      m_mean(reader.perChannel({0.485F, 0.456F, 0.406F})),
      m_deviation(reader.perChannel({0.229F, 0.224F, 0.225F})),
      m_patches(reader.dense("embeddings.patch_embeddings.projection")),
      m_classToken(reader.tensor("embeddings.cls_token") +
                   reader.tensor("embeddings.position_embeddings").slice(1, 0, 1)),
      m_positions(reader.patchPositions()), m_finalNorm(reader.norm("layernorm"))
{
    for (int index = 0; index < config.block; ++index) {
        m_blocks.push_back(reader.block(index));
    }
}

Tensor VitNetwork::operator()(const Tensor& pixels) const
{
    Tensor x = tokens(pixels);
    for (const Block& block : m_blocks) {
        const Tensor queryKeyValue = block.queryKeyValue(norm(x, block.attentionNorm));
        if (&block == &m_blocks.back() && m_config.pooling == Pooling::ClassToken) {
            // Nothing reads the patches after this, so they serve only as keys and values.
            x = x.slice(1, 0, 1).contiguous();
        }
        block.projection.addTo(x, attend(queryKeyValue, x.size(1)));
        const Tensor normed = norm(x, block.mlpNorm);
        if (block.gated) {
            const auto halves = block.expand(normed).chunk(2, -1);
            block.contract.addTo(x, at::silu(halves[0]) * halves[1]);
        } else {
            block.contract.addTo(x, block.expand.withGelu(normed));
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
    if (queryKeyValue.is_cpu() && PackedLinear::supports(m_precision) &&
        m_config.width / m_config.heads % PackedLinear::kPanel == 0) {
        Tensor mixed = at::empty({queryKeyValue.size(0), queries, m_config.width}, at::kFloat);
        for (std::int64_t image = 0; image < mixed.size(0); ++image) {
            packedAttention(rowsOf(queryKeyValue[image]), m_config.heads, m_precision,
                            rowsOf(mixed[image]));
        }
        return mixed;
    }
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
