#include "encoders/siglip/sigliplayers.h"

#include "compute/networks/layers.h"

#include <cmath>
#include <format>

namespace kindred {

VitLayers::Block siglipBlock(const WeightReader& reader, const std::string& tower, int index,
                             int heads)
{
    const std::string layer = std::format("{}encoder.layers.{}.", tower, index);
    const std::string attention = layer + "self_attn.";
    return {reader.norm(layer + "layer_norm1"),
            reader.queryKeyValue({attention + "q_proj", attention + "k_proj", attention + "v_proj"},
                                 heads),
            reader.dense(attention + "out_proj"),
            reader.norm(layer + "layer_norm2"),
            reader.dense(layer + "mlp.fc1"),
            reader.dense(layer + "mlp.fc2")};
}

Model siglipHead(const WeightReader& reader, int heads)
{
    const std::string head = "vision_model.head.";
    const Tensor weight = reader.tensor(head + "attention.in_proj_weight");
    const Tensor bias = reader.tensor(head + "attention.in_proj_bias");
    const std::int64_t width = weight.size(1);
    // Every token asks the probe's question, so this is plain attention, and the first token holds
    // the answer.
    bias.slice(0, 0, width)
        .addmv_(weight.slice(0, 0, width), reader.tensor(head + "probe").flatten())
        .mul_(std::sqrt(heads / static_cast<double>(width)));
    weight.slice(0, 0, width).zero_();
    return {linearLayer(weight, bias),
            {Layer::Kind::Attention, heads},
            {Layer::Kind::PoolTokens, 1},
            layerOf(Layer::Kind::Linear, reader.dense(head + "attention.out_proj")),
            {Layer::Kind::Keep},
            layerOf(Layer::Kind::LayerNorm, reader.norm(head + "layernorm")),
            layerOf(Layer::Kind::Linear, reader.dense(head + "mlp.fc1")),
            {Layer::Kind::Gelu},
            layerOf(Layer::Kind::Linear, reader.dense(head + "mlp.fc2")),
            {Layer::Kind::Sum}};
}

} // namespace kindred
