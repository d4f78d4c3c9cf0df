#include "models/onnxlayers.h"

#include <algorithm>
#include <cmath>
#include <limits>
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

Value distances(OnnxGraph& graph, const Value& x, const Layer& banks)
{
    std::vector<Value> columns;
    std::int64_t first = 0;
    for (const float size : banks.bias.values) {
        const auto count = static_cast<std::int64_t>(size);
        columns.push_back(distancesTo(graph, x, banks, first, count));
        first += count;
    }
    return graph.op("Concat", columns, {{"axis", 1}});
}

Value normalize(OnnxGraph& graph, const Value& x, int count)
{
    const Value parts = graph.op("Reshape", {x, graph.integers({0, count, -1})});
    const Value lengths = graph.op("ReduceL2", {parts}, {{"axes", Sizes{2}}});
    return graph.op("Flatten",
                    {graph.op("Div", {parts, graph.op("Max", {lengths, graph.scalar(1e-12F)})})});
}

Value convolve(OnnxGraph& graph, const Value& x, const Layer& layer, std::int64_t planes)
{
    const std::int64_t side = std::llround(std::sqrt(layer.weight.cols / planes));
    return graph.op("Conv",
                    {x, graph.floats(layer.weight.values, {layer.weight.rows, planes, side, side}),
                     graph.row(layer.bias)},
                    {{"kernel_shape", Sizes(2, side)},
                     {"strides", Sizes(2, layer.parts)},
                     {"pads", Sizes(4, side / 2)}});
}

Value attend(OnnxGraph& graph, const Value& queryKeyValue, std::int64_t heads, std::int64_t width)
{
    const Sizes byHead{0, 0, heads, width / heads};
    const auto split = graph.op("Split", {queryKeyValue}, {{"axis", 2}}, 3);
    const Value weights = graph.op(
        "Softmax", {graph.op("MatMul", {rearranged(graph, split[0], byHead, {0, 2, 1, 3}),
                                        rearranged(graph, split[1], byHead, {0, 2, 3, 1})})});
    const Value mixed =
        graph.op("MatMul", {weights, rearranged(graph, split[2], byHead, {0, 2, 1, 3})});
    return graph.op("Reshape", {graph.op("Transpose", {mixed}, {{"perm", Sizes{0, 2, 1, 3}}}),
                                graph.integers({0, 0, width})});
}

/// In the order that runtimes recognise and fuse.
Value gelu(OnnxGraph& graph, const Value& x)
{
    const Value erf =
        graph.op("Erf", {graph.op("Div", {x, graph.scalar(std::numbers::sqrt2_v<float>)})});
    return graph.op(
        "Mul", {graph.op("Mul", {x, graph.op("Add", {erf, graph.scalar(1)})}), graph.scalar(0.5)});
}

Value swiGlu(OnnxGraph& graph, const Value& x)
{
    const auto halves = graph.op("Split", {x}, {{"axis", 2}}, 2);
    const Value silu = graph.op("Mul", {halves[0], graph.op("Sigmoid", {halves[0]})});
    return graph.op("Mul", {silu, halves[1]});
}

Value poolTokens(OnnxGraph& graph, const Value& x, int which)
{
    std::vector<Value> parts;
    if (which != 2) {
        parts.push_back(slice(graph, x, 0, 1));
    }
    if (which != 1) {
        parts.push_back(graph.op("ReduceMean",
                                 {slice(graph, x, 1, std::numeric_limits<int>::max())},
                                 {{"axes", Sizes{1}}}));
    }
    return graph.op("Flatten", {graph.op("Concat", parts, {{"axis", 1}})});
}

Value sharpen(OnnxGraph& graph, const Value& x, std::int64_t kept)
{
    const Value least =
        slice(graph, graph.op("TopK", {x, graph.integers({kept})}, {}, 2)[0], kept - 1, kept);
    const Value highest =
        graph.op("Where", {graph.op("GreaterOrEqual", {x, least}), x, graph.scalar(0)});
    const auto sumOf = [&](const Value& rows) {
        return graph.op("ReduceSum", {rows, graph.integers({1})});
    };
    return graph.op("Mul",
                    {highest, graph.op("Exp", {graph.op("Div", {sumOf(x), sumOf(highest)})})});
}

/// A value, with its planes or the width of its last linear layer.
struct Flow {
    Value value;
    std::int64_t width = 0;
};

Flow addLayer(OnnxGraph& graph, const Flow& flow, const Layer& layer, double normEpsilon,
              Flow& kept)
{
    const auto& [x, width] = flow;
    switch (layer.kind) {
    case Layer::Kind::Normalize:
        return {normalize(graph, x, layer.parts)};
    case Layer::Kind::Add:
        return {graph.op("Add", {x, graph.row(layer.bias)})};
    case Layer::Kind::Linear:
        return {linear(graph, x, layer.weight, layer.bias), layer.weight.rows};
    case Layer::Kind::Scale:
        return {graph.op("Mul", {x, graph.row(layer.weight)})};
    case Layer::Kind::Relu:
        return {graph.op("Relu", {x}), width};
    case Layer::Kind::Append:
        return {graph.op("Concat", {x, linear(graph, x, layer.weight, layer.bias)}, {{"axis", 1}})};
    case Layer::Kind::Distances:
        return {distances(graph, x, layer)};
    case Layer::Kind::Planes:
        return {graph.op("Reshape", {x, graph.integers({0, 3, layer.parts, layer.parts})}), 3};
    case Layer::Kind::Convolve:
        return {convolve(graph, x, layer, width), layer.weight.rows};
    case Layer::Kind::MaxPool:
        return {
            graph.op(
                "MaxPool", {x},
                {{"kernel_shape", Sizes(2, 3)}, {"strides", Sizes(2, 2)}, {"pads", Sizes(4, 1)}}),
            width};
    case Layer::Kind::PlaneMeans:
        return {graph.op("Flatten", {graph.op("GlobalAveragePool", {x})})};
    case Layer::Kind::Flatten:
        return {graph.op("Flatten", {x})};
    case Layer::Kind::Keep:
        return kept = flow;
    case Layer::Kind::Swap:
        return std::exchange(kept, flow);
    case Layer::Kind::Sum:
        return {graph.op("Add", {x, kept.value}), width};
    case Layer::Kind::Tokens:
        return {graph.op("Reshape", {x, graph.integers({0, layer.parts, -1})})};
    case Layer::Kind::LayerNorm:
        return {graph.op("LayerNormalization", {x, graph.row(layer.weight), graph.row(layer.bias)},
                         {{"epsilon", OnnxGraph::Real{static_cast<float>(normEpsilon)}}})};
    case Layer::Kind::Attention:
        return {attend(graph, x, layer.parts, width / 3)};
    case Layer::Kind::Gelu:
        return {gelu(graph, x)};
    case Layer::Kind::SwiGlu:
        return {swiGlu(graph, x)};
    case Layer::Kind::LogSumExp:
        return {graph.op("ReduceLogSumExp", {x}, {{"axes", Sizes{1}}})};
    case Layer::Kind::Length:
        return {graph.op("ReduceL2", {x}, {{"axes", Sizes{1}}})};
    case Layer::Kind::Sharpen:
        return {sharpen(graph, x, layer.parts)};
    case Layer::Kind::PoolTokens:
        break;
    }
    return {poolTokens(graph, x, layer.parts)};
}

} // namespace

Value addLayers(OnnxGraph& graph, Value x, const Model& layers, double normEpsilon)
{
    Flow flow{std::move(x)};
    Flow kept;
    for (const Layer& layer : layers) {
        flow = addLayer(graph, flow, layer, normEpsilon, kept);
    }
    return flow.value;
}

Value rearranged(OnnxGraph& graph, const Value& x, const Sizes& shape, const Sizes& order)
{
    return graph.op("Transpose", {graph.op("Reshape", {x, graph.integers(shape)})},
                    {{"perm", order}});
}

} // namespace kindred
