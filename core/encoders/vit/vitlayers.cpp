#include "encoders/vit/vitlayers.h"

#include "compute/networks/layers.h"
#include "encoders/siglip/sigliplayers.h"

#include <cmath>
#include <format>

namespace kindred {
namespace {

using Kind = Layer::Kind;

VitLayers::Block blockOf(const WeightReader& reader, const VitConfig& config, int index)
{
    if (config.family == VitFamily::Siglip) {
        return siglipBlock(reader, "vision_model.", index, config.heads);
    }
    const std::string layer = std::format("encoder.layer.{}.", index);
    const bool dino = config.family == VitFamily::Dinov2;
    const bool gated = reader.has(layer + "mlp.weights_in.weight");
    std::string expand = dino ? "mlp.fc1" : "intermediate.dense";
    std::string contract = dino ? "mlp.fc2" : "output.dense";
    if (gated) {
        expand = "mlp.weights_in";
        contract = "mlp.weights_out";
    }
    const std::string attention = layer + "attention.attention.";
    return {reader.norm(layer + (dino ? "norm1" : "layernorm_before")),
            reader.queryKeyValue({attention + "query", attention + "key", attention + "value"},
                                 config.heads),
            reader.dense(layer + "attention.output.dense", layer + "layer_scale1.lambda1"),
            reader.norm(layer + (dino ? "norm2" : "layernorm_after")),
            reader.dense(layer + expand),
            reader.dense(layer + contract, layer + "layer_scale2.lambda1"),
            gated};
}

/// `stored` [patches, width] is resampled from the grid that the model was trained with.
Matrix patchPositions(const Tensor& stored, const VitConfig& config)
{
    const std::int64_t from = std::lround(std::sqrt(stored.size(0)));
    const std::int64_t to = config.patchesAcross();
    const Tensor grid = stored.t().reshape({1, config.width, from, from});
    return toMatrix(at::upsample_bicubic2d(grid, {to, to}, false).flatten(2)[0].t());
}

/// Fills in all but the normalization and the blocks.
void readEnds(const WeightReader& reader, const VitConfig& config, VitLayers& layers)
{
    if (config.family == VitFamily::Siglip) {
        layers.patches = reader.dense("vision_model.embeddings.patch_embedding");
        layers.classToken = Matrix::zeros(0, config.width);
        layers.positions = patchPositions(
            reader.tensor("vision_model.embeddings.position_embedding.weight"), config);
        layers.finalNorm = reader.norm("vision_model.post_layernorm");
        layers.head = siglipHead(reader, config.heads);
        return;
    }
    layers.patches = reader.dense("embeddings.patch_embeddings.projection");
    const Tensor classToken = reader.tensor("embeddings.cls_token")[0];
    const Tensor positions = reader.tensor("embeddings.position_embeddings")[0];
    layers.classToken = toMatrix(classToken + positions[0]);
    layers.positions = patchPositions(positions.slice(0, 1), config);
    layers.finalNorm = reader.norm("layernorm");
}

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
    if (config.family == VitFamily::Siglip) {
        parts = {"vision_model."};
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
        const WeightReader reader(encoderWeights(config, checkpoint));
        const auto [mean, deviation] =
            config.normalization.value_or(Normalization::usualFor(config.family));
        // GCC 14 frees a member that is given in nested braces twice, if a later one throws.
        const auto row = [](const std::array<float, 3>& values) {
            return Matrix{1, 3, {values.begin(), values.end()}};
        };
        VitLayers layers{row(mean), row(deviation)};
        readEnds(reader, config, layers);
        for (int index = 0; index < config.block; ++index) {
            layers.blocks.push_back(blockOf(reader, config, index));
        }
        return layers;
    });
}

Result<Layer> readClassifier(const Weights& checkpoint)
{
    return guarded([&]() -> Result<Layer> {
        return layerOf(Kind::Linear, WeightReader(checkpoint).dense("classifier"));
    });
}

Model blockLayers(int heads, const VitLayers::Block& block)
{
    return {{Kind::Keep},
            layerOf(Kind::LayerNorm, block.attentionNorm),
            layerOf(Kind::Linear, block.queryKeyValue),
            {Kind::Attention, heads},
            layerOf(Kind::Linear, block.projection),
            {Kind::Sum},
            {Kind::Keep},
            layerOf(Kind::LayerNorm, block.mlpNorm),
            layerOf(Kind::Linear, block.expand),
            {block.gated ? Kind::SwiGlu : Kind::Gelu},
            layerOf(Kind::Linear, block.contract),
            {Kind::Sum}};
}

Model finalNormLayers(const VitConfig& config, const VitLayers& layers)
{
    return config.block == config.depth ? Model{layerOf(Kind::LayerNorm, layers.finalNorm)}
                                        : Model();
}

Model poolingLayers(const VitConfig& config, const VitLayers& layers)
{
    const Layer pool{Kind::PoolTokens, (config.pooling == Pooling::PatchMean ? 0 : 1) +
                                           (config.pooling == Pooling::ClassToken ? 0 : 2)};
    return layers.head.empty() ? Model{pool} : layers.head;
}

Model tunedLayers(const VitConfig& config, const VitLayers& layers)
{
    Model model{{Kind::Tokens, config.tokens()}};
    for (const VitLayers::Block& block : std::span(layers.blocks).last(config.tuned)) {
        model = joined(std::move(model), blockLayers(config.heads, block));
    }
    return joined(joined(std::move(model), finalNormLayers(config, layers)),
                  poolingLayers(config, layers));
}

} // namespace kindred
