#include "models/onnxpreparation.h"

#include <cmath>

namespace kindred {
namespace {

using Value = OnnxGraph::Value;
using Sizes = OnnxGraph::Sizes;

constexpr float kWhite = 255;

Value clipped(OnnxGraph& graph, const Value& x, float low, float high)
{
    return graph.op("Clip", {x, graph.scalar(low), graph.scalar(high)});
}

/// Whole numbers from 0 to 255, as an image has them between its steps.
Value asBytes(OnnxGraph& graph, const Value& x)
{
    return graph.op("Round", {clipped(graph, x, 0, kWhite)});
}

/// The highest power's coefficient comes first.
Value polynomial(OnnxGraph& graph, const Value& x, const std::vector<float>& coefficients)
{
    Value sum = graph.scalar(coefficients.front());
    for (const float coefficient : std::span(coefficients).subspan(1)) {
        sum = graph.op("Add", {graph.op("Mul", {sum, x}), graph.scalar(coefficient)});
    }
    return sum;
}

/// Keys' cubic with a = -0.5, which Pillow calls bicubic. Each piece is 0 past its own end.
Value bicubic(OnnxGraph& graph, const Value& distance)
{
    return graph.op("Add",
                    {polynomial(graph, clipped(graph, distance, 0, 1), {1.5F, -2.5F, 0, 1}),
                     polynomial(graph, clipped(graph, distance, 1, 2), {-0.5F, 2.5F, -4, 2})});
}

/// As `Crop::cut`, along one axis. A crop's shares are whole thousandths.
Value cropped(OnnxGraph& graph, const Value& x, std::int64_t axis, double before, double after)
{
    const Value size = sizeOf(graph, x, axis);
    const Value one = graph.integers({1});
    const auto cut = [&](double share) {
        const Value thousandths =
            graph.op("Mul", {size, graph.integers({std::llround(1000 * share)})});
        return graph.op(
            "Div", {graph.op("Add", {thousandths, graph.integers({999})}), graph.integers({1000})});
    };
    const Value first = graph.op("Min", {cut(before), graph.op("Sub", {size, one})});
    const Value end =
        graph.op("Max", {graph.op("Sub", {size, cut(after)}), graph.op("Add", {first, one})});
    return graph.op("Slice", {x, first, end, graph.integers({axis})});
}

/// The matrix [side, size] that resamples an axis of `x`. Resize cannot smooth as it shrinks until
/// opset 18, and few runtimes do it even then.
Value resampling(OnnxGraph& graph, const Value& x, std::int64_t axis, const Value& side)
{
    const auto number = [&](const Value& list) {
        return graph.op("Cast", {graph.op("Squeeze", {list})}, {{"to", OnnxGraph::kFloat}});
    };
    const auto centresUpTo = [&](const Value& end) {
        return graph.op("Range", {graph.scalar(0.5F), end, graph.scalar(1)});
    };
    const Value size = number(sizeOf(graph, x, axis));
    const Value scale = graph.op("Div", {size, number(side)});
    const Value centres = graph.op("Unsqueeze", {centresUpTo(number(side)), graph.integers({1})});
    const Value offsets = graph.op("Sub", {centresUpTo(size), graph.op("Mul", {centres, scale})});
    const Value weights = bicubic(
        graph,
        graph.op("Div", {graph.op("Abs", {offsets}), graph.op("Max", {scale, graph.scalar(1)})}));
    return graph.op("Div", {weights, graph.op("ReduceSum", {weights, graph.integers({1})})});
}

} // namespace

Value sizeOf(OnnxGraph& graph, const Value& x, std::int64_t axis)
{
    return graph.op("Shape", {x}, {{"start", axis}, {"end", axis + 1}});
}

Value preparedPlanes(OnnxGraph& graph, const Value& image, const Preparation& preparation)
{
    const Crop& crop = preparation.crop;
    const ValueRange range = preparation.rendering.range.value_or(ValueRange{0, kWhite});
    const Value black = graph.scalar(static_cast<float>(range.low));
    Value x =
        cropped(graph, cropped(graph, image, 0, crop.top, crop.bottom), 1, crop.left, crop.right);
    x = graph.op("Sub", {graph.op("Where", {graph.op("IsNaN", {x}), black, x}), black});
    x = graph.op("Mul", {x, graph.scalar(static_cast<float>(kWhite / (range.high - range.low)))});
    return graph.op("Transpose", {asBytes(graph, x)}, {{"perm", Sizes{2, 0, 1}}});
}

Value squashed(OnnxGraph& graph, const Value& planes, const Value& height, const Value& width)
{
    const Value across = graph.op("Transpose", {resampling(graph, planes, 2, width)});
    Value x = asBytes(graph, graph.op("MatMul", {planes, across}));
    x = asBytes(graph, graph.op("MatMul", {resampling(graph, x, 1, height), x}));
    return graph.op("Div", {x, graph.scalar(kWhite)});
}

} // namespace kindred
