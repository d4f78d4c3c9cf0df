#include "models/onnxmodel.h"

#include "models/onnxlayers.h"
#include "models/onnxpreparation.h"

#include <format>

namespace kindred {
namespace {

using Value = OnnxGraph::Value;
using Sizes = OnnxGraph::Sizes;

/// [N, tokens, width], as `VitNetwork` makes them.
Value tokensOf(OnnxGraph& graph, const Value& pixels, const VitConfig& config,
               const VitLayers& layers)
{
    const std::int64_t size = config.patchSize;
    const Value centred = graph.op("Sub", {pixels, graph.floats(layers.mean.values, {3, 1, 1})});
    const Value scaled =
        graph.op("Div", {centred, graph.floats(layers.deviation.values, {3, 1, 1})});
    const Value grid =
        graph.op("Conv",
                 {scaled, graph.floats(layers.patches.weight.values, {config.width, 3, size, size}),
                  graph.row(layers.patches.bias)},
                 {{"kernel_shape", Sizes{size, size}}, {"strides", Sizes{size, size}}});
    const Value patches =
        rearranged(graph, grid, {0, config.width, layers.positions.rows}, {0, 2, 1});
    // The class token is added to a row of zeros, which fits any batch.
    std::vector<float> offsets = layers.classToken.values;
    offsets.insert(offsets.end(), layers.positions.values.begin(), layers.positions.values.end());
    return graph.op("Add", {graph.op("Pad", {patches, graph.integers({0, 1, 0, 0, 0, 0})}),
                            graph.floats(offsets, {layers.positions.rows + 1, config.width})});
}

/// The features, or the tokens that enter the tuned blocks.
Value encode(OnnxGraph& graph, const Value& pixels, const VitConfig& config,
             const VitLayers& layers)
{
    Value x = tokensOf(graph, pixels, config, layers);
    for (const auto& block : std::span(layers.blocks).first(config.block - config.tuned)) {
        x = addLayers(graph, x, blockLayers(config, block), config.normEpsilon);
    }
    return config.tuned > 0
               ? x
               : addLayers(graph, x, poolingLayers(config, layers), config.normEpsilon);
}

} // namespace

Result<std::string> onnxModel(const SavedModel& model, const VitLayers& layers, OnnxInput input)
{
    const ResolvedEncoder encoder = model.shape();
    const int side = encoder.side();
    const bool single = input == OnnxInput::Image;
    OnnxGraph graph =
        single ? OnnxGraph("image", {"H", "W", 3}) : OnnxGraph("pixels", {"N", 3, side, side});
    const Value pixels =
        single ? preparedPixels(graph, "image", model.settings.encoder.preparation, side)
               : "pixels";
    Value x = graph.op(
        "Flatten",
        {encoder.pixels ? pixels : encode(graph, pixels, encoder.pretrained.config, layers)});
    // The head was trained on values from the cache, which keeps them in half precision.
    x = graph.op("Cast", {graph.op("Cast", {x}, {{"to", OnnxGraph::kHalf}})},
                 {{"to", OnnxGraph::kFloat}});
    Value logit = addLayers(graph, x, model.head);
    if (!model.guard.empty()) {
        logit = graph.op(model.settings.task == Task::Drift ? "Max" : "Min",
                         {logit, addLayers(graph, x, model.guard)});
    }
    return graph.finish(graph.op("Sigmoid", {logit}), "score", single ? OnnxGraph::Axis(1) : "N",
                        {{"task", nameOf(model.settings.task).toStdString()},
                         {"threshold", std::format("{}", model.threshold)}});
}

} // namespace kindred
