#include "export/onnxmodel.h"

#include "export/onnxgraph.h"

#include <algorithm>
#include <numbers>

namespace kindred {
namespace {

using Value = OnnxGraph::Value;
using Sizes = OnnxGraph::Sizes;

/// `rows` [n, d] as a constant [d, n].
Value transposed(OnnxGraph& graph, const Matrix& rows)
{
    std::vector<float> values(rows.values.size());
    for (std::int64_t i = 0; i < rows.rows; ++i) {
        for (std::int64_t j = 0; j < rows.cols; ++j) {
            values[j * rows.rows + i] = rows.values[i * rows.cols + j];
        }
    }
    return graph.floats(values, {rows.cols, rows.rows});
}

Value linear(OnnxGraph& graph, const Value& x, const Matrix& weight, const Matrix& bias)
{
    return graph.op("Add", {graph.op("MatMul", {x, transposed(graph, weight)}), graph.row(bias)});
}

/// Along the second axis.
Value slice(OnnxGraph& graph, const Value& x, std::int64_t begin, std::int64_t end)
{
    return graph.op("Slice",
                    {x, graph.integers({begin}), graph.integers({end}), graph.integers({1})});
}

/// `VitNetwork`'s forward pass. Tokens are [N, tokens, width].
class EncoderWriter {
public:
    EncoderWriter(OnnxGraph& graph, const VitConfig& config) : m_graph(&graph), m_config(config) {}

    Value features(const Value& pixels, const VitLayers& layers) const
    {
        Value x = tokens(pixels, layers);
        for (const VitLayers::Block& block : layers.blocks) {
            const bool classOnly =
                &block == &layers.blocks.back() && m_config.pooling == Pooling::ClassToken;
            const Value mixed =
                attend(dense(norm(x, block.attentionNorm), block.queryKeyValue), classOnly);
            x = m_graph->op(
                "Add", {classOnly ? slice(*m_graph, x, 0, 1) : x, dense(mixed, block.projection)});
            const Value wide = dense(norm(x, block.mlpNorm), block.expand);
            x = m_graph->op("Add",
                            {x, dense(block.gated ? swiGlu(wide) : gelu(wide), block.contract)});
        }
        if (m_config.block == m_config.depth) {
            x = norm(x, layers.finalNorm);
        }
        std::vector<Value> parts;
        if (m_config.pooling != Pooling::PatchMean) {
            parts.push_back(slice(*m_graph, x, 0, 1));
        }
        if (m_config.pooling != Pooling::ClassToken) {
            parts.push_back(m_graph->op("ReduceMean",
                                        {slice(*m_graph, x, 1, layers.positions.rows + 1)},
                                        {{"axes", Sizes{1}}}));
        }
        return m_graph->op("Flatten", {m_graph->op("Concat", parts, {{"axis", 1}})});
    }

private:
    Value tokens(const Value& pixels, const VitLayers& layers) const
    {
        OnnxGraph& graph = *m_graph;
        const std::int64_t size = m_config.patchSize;
        const Value centred =
            graph.op("Sub", {pixels, graph.floats(layers.mean.values, {3, 1, 1})});
        const Value scaled =
            graph.op("Div", {centred, graph.floats(layers.deviation.values, {3, 1, 1})});
        const Value grid = graph.op(
            "Conv",
            {scaled, graph.floats(layers.patches.weight.values, {m_config.width, 3, size, size}),
             graph.row(layers.patches.bias)},
            {{"kernel_shape", Sizes{size, size}}, {"strides", Sizes{size, size}}});
        const Value patches =
            rearranged(grid, {0, m_config.width, layers.positions.rows}, {0, 2, 1});
        // The class token is added to a row of zeros, which fits any batch.
        std::vector<float> offsets = layers.classToken.values;
        offsets.insert(offsets.end(), layers.positions.values.begin(),
                       layers.positions.values.end());
        return graph.op("Add",
                        {graph.op("Pad", {patches, graph.integers({0, 1, 0, 0, 0, 0})}),
                         graph.floats(offsets, {layers.positions.rows + 1, m_config.width})});
    }

    /// A 0 in `shape` keeps that size.
    Value rearranged(const Value& x, const Sizes& shape, const Sizes& order) const
    {
        return m_graph->op("Transpose", {m_graph->op("Reshape", {x, m_graph->integers(shape)})},
                           {{"perm", order}});
    }

    Value dense(const Value& x, const Affine& layer) const
    {
        return linear(*m_graph, x, layer.weight, layer.bias);
    }

    Value norm(const Value& x, const Affine& layer) const
    {
        return m_graph->op(
            "LayerNormalization", {x, m_graph->row(layer.weight), m_graph->row(layer.bias)},
            {{"epsilon", OnnxGraph::Real{static_cast<float>(m_config.normEpsilon)}}});
    }

    Value attend(const Value& queryKeyValue, bool classOnly) const
    {
        OnnxGraph& graph = *m_graph;
        const Sizes byHead{0, 0, m_config.heads, m_config.width / m_config.heads};
        const auto split = graph.op("Split", {queryKeyValue}, {{"axis", 2}}, 3);
        const Value query =
            rearranged(classOnly ? slice(graph, split[0], 0, 1) : split[0], byHead, {0, 2, 1, 3});
        const Value weights = graph.op(
            "Softmax", {graph.op("MatMul", {query, rearranged(split[1], byHead, {0, 2, 3, 1})})});
        const Value mixed =
            graph.op("MatMul", {weights, rearranged(split[2], byHead, {0, 2, 1, 3})});
        return graph.op("Reshape", {graph.op("Transpose", {mixed}, {{"perm", Sizes{0, 2, 1, 3}}}),
                                    graph.integers({0, 0, m_config.width})});
    }

    /// In the order that runtimes recognise and fuse.
    Value gelu(const Value& x) const
    {
        OnnxGraph& graph = *m_graph;
        const Value erf =
            graph.op("Erf", {graph.op("Div", {x, graph.scalar(std::numbers::sqrt2_v<float>)})});
        return graph.op("Mul", {graph.op("Mul", {x, graph.op("Add", {erf, graph.scalar(1)})}),
                                graph.scalar(0.5)});
    }

    Value swiGlu(const Value& x) const
    {
        const auto halves = m_graph->op("Split", {x}, {{"axis", 2}}, 2);
        const Value silu = m_graph->op("Mul", {halves[0], m_graph->op("Sigmoid", {halves[0]})});
        return m_graph->op("Mul", {silu, halves[1]});
    }

    OnnxGraph* m_graph;
    VitConfig m_config;
};

/// [N, k] for the `count` rows of `banks` from `first` on. Dot products find the nearest, and
/// differences give their distances.
Value distancesTo(OnnxGraph& graph, const Value& x, const Layer& banks, std::int64_t first,
                  std::int64_t count)
{
    const std::int64_t width = banks.weight.cols;
    const Value bank = graph.floats(
        std::span(banks.weight.values).subspan(first * width, count * width), {count, width});
    const Value lengths =
        graph.op("ReduceSumSquare", {bank}, {{"axes", Sizes{1}}, {"keepdims", 0}});
    const Value farness =
        graph.op("Gemm", {x, bank, lengths}, {{"alpha", OnnxGraph::Real{-2}}, {"transB", 1}});
    const std::int64_t found = std::min<std::int64_t>(banks.parts, count);
    const Value nearest =
        graph.op("TopK", {farness, graph.integers({found})}, {{"largest", 0}}, 2)[1];
    const Value differences = graph.op("Sub", {graph.op("Gather", {bank, nearest}),
                                               graph.op("Unsqueeze", {x, graph.integers({1})})});
    Sizes columns;
    for (std::int64_t column = 0; column < banks.parts; ++column) {
        columns.push_back(std::min(column, found - 1));
    }
    return graph.op("Gather",
                    {graph.op("ReduceL2", {differences}, {{"axes", Sizes{2}}, {"keepdims", 0}}),
                     graph.integers(columns)},
                    {{"axis", 1}});
}

Value addLayer(OnnxGraph& graph, const Value& x, const Layer& layer)
{
    switch (layer.kind) {
    case Layer::Kind::Normalize: {
        const Value parts = graph.op("Reshape", {x, graph.integers({0, layer.parts, -1})});
        const Value lengths = graph.op("ReduceL2", {parts}, {{"axes", Sizes{2}}});
        return graph.op(
            "Flatten",
            {graph.op("Div", {parts, graph.op("Max", {lengths, graph.scalar(1e-12F)})})});
    }
    case Layer::Kind::Add:
        return graph.op("Add", {x, graph.row(layer.bias)});
    case Layer::Kind::Linear:
        return linear(graph, x, layer.weight, layer.bias);
    case Layer::Kind::Scale:
        return graph.op("Mul", {x, graph.row(layer.weight)});
    case Layer::Kind::Relu:
        return graph.op("Relu", {x});
    case Layer::Kind::Append:
        return graph.op("Concat", {x, linear(graph, x, layer.weight, layer.bias)}, {{"axis", 1}});
    case Layer::Kind::Distances:
        break;
    }
    std::vector<Value> columns;
    std::int64_t first = 0;
    for (const float size : layer.bias.values) {
        const auto count = static_cast<std::int64_t>(size);
        columns.push_back(distancesTo(graph, x, layer, first, count));
        first += count;
    }
    return graph.op("Concat", columns, {{"axis", 1}});
}

} // namespace

Result<std::string> onnxModel(const VitConfig& config, const VitLayers& encoder, const Model& head,
                              const std::map<std::string, std::string>& metadata)
{
    constexpr std::int64_t kFloat = 1;
    constexpr std::int64_t kHalf = 10;
    OnnxGraph graph("pixels", {3, kEncoderInputSize, kEncoderInputSize});
    Value x = EncoderWriter(graph, config).features("pixels", encoder);
    // The head was trained on features from the cache, which keeps them in half precision.
    x = graph.op("Cast", {graph.op("Cast", {x}, {{"to", kHalf}})}, {{"to", kFloat}});
    for (const Layer& layer : head) {
        x = addLayer(graph, x, layer);
    }
    return graph.finish(graph.op("Sigmoid", {x}), "score", metadata);
}

} // namespace kindred
