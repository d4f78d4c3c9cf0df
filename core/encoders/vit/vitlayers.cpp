#include "encoders/vit/vitlayers.h"

#include "compute/networks/layers.h"

#include <cmath>
#include <cstring>
#include <format>
#include <stdexcept>

namespace kindred {
namespace {

using Kind = Layer::Kind;

Layer layerOf(Kind kind, const Affine& layer)
{
    return {kind, 1, layer.weight, layer.bias};
}

class Reader {
public:
    Reader(const VitConfig& config, const Weights& checkpoint)
        : m_config(config), m_weights(encoderWeights(config, checkpoint))
    {
    }

    Tensor tensor(const std::string& name) const
    {
        static const std::map<std::string, at::ScalarType> types{
            {"F32", at::kFloat}, {"F16", at::kHalf}, {"BF16", at::kBFloat16}};
        if (!m_weights.contains(name)) {
            throw std::runtime_error(std::format("it has no tensor \"{}\".", name));
        }
        const StoredTensor& stored = m_weights.at(name);
        if (!types.contains(stored.type)) {
            throw std::runtime_error(std::format("\"{}\" holds {}.", name, stored.type));
        }
        const auto type = types.at(stored.type);
        if (c10::multiply_integers(stored.shape) * at::elementSize(type) != stored.bytes.size()) {
            throw std::runtime_error(std::format("\"{}\" does not fill its shape.", name));
        }
        const Tensor copy = at::empty(stored.shape, type);
        std::memcpy(copy.data_ptr(), stored.bytes.data(), stored.bytes.size());
        return copy.to(at::kFloat);
    }

    Affine norm(const std::string& name) const
    {
        return {toMatrix(tensor(name + ".weight")), toMatrix(tensor(name + ".bias"))};
    }

    /// `scale` names a LayerScale that follows the layer.
    Affine dense(const std::string& name, const std::string& scale = {}) const
    {
        Tensor weight = tensor(name + ".weight").flatten(1);
        Tensor bias = tensor(name + ".bias");
        if (m_weights.contains(scale)) {
            weight *= tensor(scale).unsqueeze(1);
            bias *= tensor(scale);
        }
        return {toMatrix(weight), toMatrix(bias)};
    }

    VitLayers::Block block(int index) const
    {
        const std::string layer = std::format("encoder.layer.{}.", index);
        const bool dino = m_config.family == VitFamily::Dinov2;
        const bool gated = m_weights.contains(layer + "mlp.weights_in.weight");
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

    /// Resampled from the grid that the model was trained with.
    Tensor patchPositions() const
    {
        const Tensor stored = tensor("embeddings.position_embeddings")[0].slice(0, 1);
        const std::int64_t from = std::lround(std::sqrt(stored.size(0)));
        const std::int64_t to = kEncoderInputSize / m_config.patchSize;
        const Tensor grid = stored.t().reshape({1, m_config.width, from, from});
        return at::upsample_bicubic2d(grid, {to, to}, false).flatten(2)[0].t();
    }

private:
    Affine queryKeyValue(const std::string& layer) const
    {
        std::vector<Tensor> weights;
        std::vector<Tensor> biases;
        for (const std::string& name : {layer + "query", layer + "key", layer + "value"}) {
            weights.push_back(tensor(name + ".weight"));
            biases.push_back(m_weights.contains(name + ".bias")
                                 ? tensor(name + ".bias")
                                 : weights.back().new_zeros(m_config.width));
        }
        const double scale = std::sqrt(static_cast<double>(m_config.heads) / m_config.width);
        weights[0] *= scale;
        biases[0] *= scale;
        return {toMatrix(at::cat(weights)), toMatrix(at::cat(biases))};
    }

    VitConfig m_config;
    Weights m_weights;
};

} // namespace

Weights encoderWeights(const VitConfig& config, const Weights& checkpoint)
{
    // A checkpoint with a classifier keeps its encoder under the family's name.
    std::string prefix;
    for (const std::string family : {"vit.", "dinov2."}) {
        if (checkpoint.contains(family + "embeddings.cls_token")) {
            prefix = family;
        }
    }
    std::vector<std::string> parts{"embeddings.", "layernorm."};
    for (int index = 0; index < config.block; ++index) {
        parts.push_back(std::format("encoder.layer.{}.", index));
    }
    Weights weights;
    for (const std::string& part : parts) {
        for (const auto& [name, tensor] : checkpoint) {
            if (name.starts_with(prefix + part)) {
                weights[name.substr(prefix.size())] = tensor;
            }
        }
    }
    return weights;
}

Result<VitLayers> readVitLayers(const VitConfig& config, const Weights& checkpoint)
{
    return guarded([&]() -> Result<VitLayers> {
        const Reader reader(config, checkpoint);
        const auto [mean, deviation] =
            config.normalization.value_or(Normalization::usualFor(config.family));
        // GCC 14 frees a member that is given in nested braces twice, if a later one throws.
        const auto row = [](const std::array<float, 3>& values) {
            return Matrix{1, 3, {values.begin(), values.end()}};
        };
        VitLayers layers{row(mean),
                         row(deviation),
                         reader.dense("embeddings.patch_embeddings.projection"),
                         toMatrix(reader.tensor("embeddings.cls_token")[0] +
                                  reader.tensor("embeddings.position_embeddings")[0][0]),
                         toMatrix(reader.patchPositions()),
                         {},
                         reader.norm("layernorm")};
        for (int index = 0; index < config.block; ++index) {
            layers.blocks.push_back(reader.block(index));
        }
        return layers;
    });
}

Model blockLayers(const VitConfig& config, const VitLayers::Block& block)
{
    return {{Kind::Keep},
            layerOf(Kind::LayerNorm, block.attentionNorm),
            layerOf(Kind::Linear, block.queryKeyValue),
            {Kind::Attention, config.heads},
            layerOf(Kind::Linear, block.projection),
            {Kind::Sum},
            {Kind::Keep},
            layerOf(Kind::LayerNorm, block.mlpNorm),
            layerOf(Kind::Linear, block.expand),
            {block.gated ? Kind::SwiGlu : Kind::Gelu},
            layerOf(Kind::Linear, block.contract),
            {Kind::Sum}};
}

Model poolingLayers(const VitConfig& config, const VitLayers& layers)
{
    const Layer pool{Kind::PoolTokens, (config.pooling == Pooling::PatchMean ? 0 : 1) +
                                           (config.pooling == Pooling::ClassToken ? 0 : 2)};
    return config.block == config.depth ? Model{layerOf(Kind::LayerNorm, layers.finalNorm), pool}
                                        : Model{pool};
}

Model tunedLayers(const VitConfig& config, const VitLayers& layers)
{
    Model model{{Kind::Tokens, config.tokens()}};
    for (const VitLayers::Block& block : std::span(layers.blocks).last(config.tuned)) {
        model = joined(std::move(model), blockLayers(config, block));
    }
    return joined(std::move(model), poolingLayers(config, layers));
}

} // namespace kindred
