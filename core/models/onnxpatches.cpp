#include "models/onnxpatches.h"

#include "models/onnxlayers.h"
#include "models/onnxpreparation.h"

namespace kindred {
namespace {

using Value = OnnxGraph::Value;
using Sizes = OnnxGraph::Sizes;

constexpr float kTinyUnit = 1e-12F;

Value listOf(OnnxGraph& graph, const std::vector<Value>& sizes)
{
    return graph.op("Concat", sizes, {{"axis", 0}});
}

Value rootMeanSquare(OnnxGraph& graph, const Value& x, std::int64_t axis)
{
    return graph.op("Sqrt",
                    {graph.op("ReduceMean", {graph.op("Mul", {x, x})}, {{"axes", Sizes{axis}}})});
}

/// Each tile's values as whole multiples of one unit, from `least` to `most` times.
Value roundedToBytes(OnnxGraph& graph, const Value& x, float least, float most)
{
    const Value largest = graph.op("ReduceMax", {graph.op("Abs", {x})}, {{"axes", Sizes{1, 2}}});
    const Value unit =
        graph.op("Max", {graph.op("Div", {largest, graph.scalar(most)}), graph.scalar(kTinyUnit)});
    const Value times = graph.op("Clip", {graph.op("Round", {graph.op("Div", {x, unit})}),
                                          graph.scalar(least), graph.scalar(most)});
    return graph.op("Mul", {times, unit});
}

/// What `decodePatch` gives after `encodePatches`.
Value roundedAsCached(OnnxGraph& graph, const Value& tokens, PatchShape shape)
{
    const Value lengths = graph.op("ReduceL2", {tokens}, {{"axes", Sizes{2}}});
    const Value patches =
        graph.op("Div", {tokens, graph.op("Max", {lengths, graph.scalar(kTinyUnit)})});
    const Value mean =
        roundedToBytes(graph, graph.op("ReduceMean", {patches}, {{"axes", Sizes{1}}}), -127, 127);
    const Value rest = graph.op("Sub", {patches, mean});
    const Value ofChannels = roundedToBytes(graph, rootMeanSquare(graph, rest, 1), 1, 255);
    const Value standard = graph.op("Div", {rest, ofChannels});
    const Value ofPatches = roundedToBytes(
        graph, graph.op("Mul", {rootMeanSquare(graph, standard, 2), graph.scalar(shape.step())}), 1,
        255);
    const auto half = static_cast<float>(1 << (shape.bits() - 1));
    const Value levels =
        graph.op("Clip", {graph.op("Floor", {graph.op("Div", {standard, ofPatches})}),
                          graph.scalar(-half), graph.scalar(half - 1)});
    const Value middles = graph.op("Add", {levels, graph.scalar(0.5F)});
    return graph.op("Add",
                    {mean, graph.op("Mul", {graph.op("Mul", {middles, ofPatches}), ofChannels})});
}

} // namespace

OnnxGrid OnnxGrid::of(OnnxGraph& graph, const Value& planes, int across)
{
    const Value height = sizeOf(graph, planes, 1);
    const Value width = sizeOf(graph, planes, 2);
    const Value shorter = graph.op("Min", {height, width});
    const Value longer = graph.op("Max", {height, width});
    const auto times = [&](std::int64_t factor, const Value& x) {
        return graph.op("Mul", {graph.integers({factor}), x});
    };
    const int fewer = std::max(across, 1);
    const Value rounded = graph.op("Div", {graph.op("Add", {times(100LL * fewer, longer),
                                                            times(100 - kRoundsUpFrom, shorter)}),
                                           times(100, shorter)});
    Value along = graph.op("Min", {rounded, graph.integers({kMaxTiles / fewer})});
    if (across == 0) {
        const Value compact = graph.op(
            "Less", {times(100, longer), times(100 * kMinTiledAspect - kAspectSlack, shorter)});
        along = graph.op("Where", {compact, graph.integers({1}), along});
    }
    const Value tall = graph.op("Less", {width, height});
    return {graph.op("Where", {tall, graph.integers({fewer}), along}),
            graph.op("Where", {tall, along, graph.integers({fewer})})};
}

Value OnnxGrid::cut(OnnxGraph& graph, const Value& planes, int side) const
{
    const Value size = graph.integers({side});
    const Value whole =
        squashed(graph, planes, graph.op("Mul", {rows, size}), graph.op("Mul", {columns, size}));
    const Value split = graph.op(
        "Reshape", {whole, listOf(graph, {graph.integers({3}), rows, size, columns, size})});
    return graph.op("Reshape", {graph.op("Transpose", {split}, {{"perm", Sizes{1, 3, 0, 2, 4}}}),
                                graph.integers({-1, 3, side, side})});
}

Value OnnxGrid::asMap(OnnxGraph& graph, const Value& heats, PatchShape shape) const
{
    const Value side = graph.integers({shape.side});
    const Value byTile = graph.op("Reshape", {heats, listOf(graph, {rows, columns, side, side})});
    return graph.op("Reshape", {graph.op("Transpose", {byTile}, {{"perm", Sizes{0, 2, 1, 3}}}),
                                listOf(graph, {graph.op("Mul", {rows, side}),
                                               graph.op("Mul", {columns, side})})});
}

Value patchHeats(OnnxGraph& graph, const Value& tokens, PatchShape shape, const PatchModel& model)
{
    const Value kept = graph.op(
        "Slice", {tokens, graph.integers({0}), graph.integers({shape.width}), graph.integers({2})});
    const Value patches = graph.op(
        "Reshape", {roundedAsCached(graph, kept, shape), graph.integers({-1, shape.width})});
    return graph.op("Reshape", {addLayers(graph, patches, model.layers),
                                graph.integers({-1, shape.count(), model.classes()})});
}

Value imageHeats(OnnxGraph& graph, const Value& heats, PatchShape shape, const PatchModel& model)
{
    const Value hottest = graph.op(
        "TopK", {heats, graph.integers({std::min(model.top, shape.count())})}, {{"axis", 1}}, 2)[0];
    return graph.op("ReduceMean", {hottest}, {{"axes", Sizes{1}}, {"keepdims", 0}});
}

} // namespace kindred
