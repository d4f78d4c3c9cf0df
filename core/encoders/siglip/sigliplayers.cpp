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

SiglipPooling::SiglipPooling(Model head)
{
    const int heads = head[1].parts;
    const Tensor weight = viewOf(head[0].weight).unflatten(0, {3, heads, -1});
    const Tensor bias = viewOf(head[0].bias).view({3, heads, 1, -1});
    // The keys' bias adds the same to every score, which the softmax takes out.
    m_probes = bias[0].matmul(weight[1]).squeeze(1).t().contiguous();
    m_valueWeight = weight[2].clone();
    m_valueBias = bias[2].flatten().clone();
    m_rest.assign(std::move_iterator(head.begin() + 3), std::move_iterator(head.end()));
}

Tensor SiglipPooling::operator()(const Tensor& tokens) const
{
    const Tensor mixed = tokens.matmul(m_probes).softmax(1).transpose(1, 2).matmul(tokens);
    return forward(m_rest, (mixed.unsqueeze(2) * m_valueWeight).sum(-1).flatten(1) + m_valueBias);
}

} // namespace kindred
