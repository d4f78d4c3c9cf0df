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

Value sizeOf(OnnxGraph& graph, const Value& x, std::int64_t axis)
{
    return graph.op("Shape", {x}, {{"start", axis}, {"end", axis + 1}});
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
Value resampling(OnnxGraph& graph, const Value& x, std::int64_t axis, int side)
{
    std::vector<float> centres(side);
    for (int pixel = 0; pixel < side; ++pixel) {
        centres[pixel] = static_cast<float>(pixel) + 0.5F;
    }
    const Value size = graph.op("Cast", {graph.op("Squeeze", {sizeOf(graph, x, axis)})},
                                {{"to", OnnxGraph::kFloat}});
    const Value scale = graph.op("Div", {size, graph.scalar(static_cast<float>(side))});
    const Value offsets =
        graph.op("Sub", {graph.op("Range", {graph.scalar(0.5F), size, graph.scalar(1)}),
                         graph.op("Mul", {graph.floats(centres, {side, 1}), scale})});
    const Value weights = bicubic(
        graph,
        graph.op("Div", {graph.op("Abs", {offsets}), graph.op("Max", {scale, graph.scalar(1)})}));
    return graph.op("Div", {weights, graph.op("ReduceSum", {weights, graph.integers({1})})});
}

} // namespace

Value preparedPixels(OnnxGraph& graph, const Value& image, const Preparation& preparation, int side)
{
    const Crop& crop = preparation.crop;
    const ValueRange range = preparation.rendering.range.value_or(ValueRange{0, kWhite});
    const Value black = graph.scalar(static_cast<float>(range.low));
    Value x =
        cropped(graph, cropped(graph, image, 0, crop.top, crop.bottom), 1, crop.left, crop.right);
    x = graph.op("Sub", {graph.op("Where", {graph.op("IsNaN", {x}), black, x}), black});
    x = graph.op("Mul", {x, graph.scalar(static_cast<float>(kWhite / (range.high - range.low)))});
    x = graph.op("Transpose", {asBytes(graph, x)}, {{"perm", Sizes{2, 0, 1}}});
    const Value across = graph.op("Transpose", {resampling(graph, x, 2, side)});
    x = asBytes(graph, graph.op("MatMul", {x, across}));
    x = asBytes(graph, graph.op("MatMul", {resampling(graph, x, 1, side), x}));
    return graph.op("Reshape", {graph.op("Div", {x, graph.scalar(kWhite)}),
                                graph.integers({1, 3, side, side})});
}

} // namespace kindred
