#include "models/onnxmodel.h"

#include "models/onnxlayers.h"
#include "models/onnxpatches.h"
#include "models/onnxpreparation.h"

#include <format>

namespace kindred {
namespace {

using Value = OnnxGraph::Value;
using Sizes = OnnxGraph::Sizes;

Value rowsOf(OnnxGraph& graph, const Value& x, std::int64_t axis, std::int64_t begin,
             std::int64_t end)
{
    return graph.op("Slice",
                    {x, graph.integers({begin}), graph.integers({end}), graph.integers({axis})});
}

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
    return graph.op(
        "Add", {graph.op("Pad", {patches, graph.integers({0, config.classTokens(), 0, 0, 0, 0})}),
                graph.floats(offsets, {config.tokens(), config.width})});
}

/// What the encoder gives for each of some squares of pixels.
struct Encoded {
    /// The features, or the tokens that enter the tuned blocks.
    Value features;
    /// [N, patches, width].
    Value patches{};
};

Encoded encode(OnnxGraph& graph, const Value& pixels, const VitConfig& config,
               const VitLayers& layers, bool withPatches)
{
    Value x = tokensOf(graph, pixels, config, layers);
    Value beforeLast;
    for (const auto& block : std::span(layers.blocks).first(config.block - config.tuned)) {
        beforeLast = std::exchange(
            x, addLayers(graph, x, blockLayers(config.heads, block), config.normEpsilon));
    }
    if (config.tuned > 0) {
        return {x};
    }
    x = addLayers(graph, x, finalNormLayers(config, layers), config.normEpsilon);
    Encoded encoded{addLayers(graph, x, poolingLayers(config, layers), config.normEpsilon)};
    if (withPatches) {
        encoded.patches = rowsOf(graph, config.patchBlock() == config.block ? x : beforeLast, 1,
                                 config.classTokens(), config.tokens());
    }
    return encoded;
}

/// The features as the cache has them, from the first encoder's `ofFirst` for the same `pixels`.
Value featuresOf(OnnxGraph& graph, const SavedModel& model, const EncoderLayers& layers,
                 const Value& pixels, const Value& ofFirst)
{
    if (!model.second) {
        return ofFirst;
    }
    const auto atUnitLength = [&](const Value& features, const VitConfig& config) {
        return addLayers(graph, features,
                         {{Layer::Kind::Normalize, config.parts()}, {Layer::Kind::Normalize}});
    };
    const Value ofSecond =
        encode(graph, pixels, model.second->config, layers.second, false).features;
    return graph.op(
        "Concat",
        {atUnitLength(ofFirst, model.encoder.config), atUnitLength(ofSecond, model.second->config)},
        {{"axis", 1}});
}

/// The logit for features `x`, and the images' `heat` if the model has patches.
Value logitOf(OnnxGraph& graph, const SavedModel& model, const Value& x, const Value& heat)
{
    const auto joinedWithHeat = [&](const Value& whole) {
        return addLayers(graph, graph.op("Concat", {whole, heat}, {{"axis", 1}}),
                         model.patches.join);
    };
    const bool drift = model.settings.task == Task::Drift;
    Value logit = addLayers(graph, x, model.head);
    if (!model.patches.empty() && drift) {
        // The guard starts with the distances to the nearest of the reference.
        const Model distances(model.guard.begin(), model.guard.begin() + 2);
        return graph.op("Max", {logit, joinedWithHeat(addLayers(graph, x, distances))});
    }
    logit = model.patches.empty() ? logit : joinedWithHeat(logit);
    return model.guard.empty()
               ? logit
               : graph.op(drift ? "Max" : "Min", {logit, addLayers(graph, x, model.guard)});
}

/// As `contest`, for `logits` [N, classes].
Value afterContest(OnnxGraph& graph, const SortResult& sort, const Value& logits)
{
    std::vector<float> cuts;
    std::ranges::transform(sort.classes, std::back_inserter(cuts), &ClassResult::cutLogit);
    const Value excess =
        graph.op("Relu", {graph.op("Sub", {logits, graph.floats(cuts, {std::ssize(cuts)})})});
    const Value bestTwo = graph.op("TopK", {excess, graph.integers({2})}, {}, 2)[0];
    const Value best = rowsOf(graph, bestTwo, 1, 0, 1);
    const Value rival = graph.op(
        "Where", {graph.op("Less", {excess, best}), best, rowsOf(graph, bestTwo, 1, 1, 2)});
    return graph.op("Sub", {logits, rival});
}

/// `features` has a row for each image.
void addScore(OnnxGraph& graph, const SavedModel& model, const Value& features, const Value& heat,
              OnnxGraph::Axis images)
{
    // The head was trained on values from the cache, which keeps them in half precision.
    const Value half =
        graph.op("Cast", {graph.op("Flatten", {features})}, {{"to", OnnxGraph::kHalf}});
    const Value logit =
        logitOf(graph, model, graph.op("Cast", {half}, {{"to", OnnxGraph::kFloat}}), heat);
    if (const SortResult& sort = model.sort; !sort.classes.isEmpty()) {
        const Value logits =
            sort.overlap || sort.classes.size() == 1 ? logit : afterContest(graph, sort, logit);
        graph.addOutput(graph.op("Sigmoid", {logits}), "score",
                        {images, static_cast<int>(model.outputs())});
        return;
    }
    graph.addOutput(graph.op("Reshape", {graph.op("Sigmoid", {logit}), graph.integers({-1})}),
                    "score", {images});
}

/// Scores each of `pixels` [N, 3, side, side] as one tile.
void scoreSquares(OnnxGraph& graph, const SavedModel& model, const EncoderLayers& layers,
                  const Value& pixels, OnnxGraph::Axis images)
{
    const bool withPatches = !model.patches.empty();
    const auto [features, patches] =
        model.pixels ? Encoded{pixels}
                     : encode(graph, pixels, model.encoder.config, layers.first, withPatches);
    Value heat;
    if (withPatches) {
        const PatchShape shape = model.shape().patchShape();
        heat = imageHeats(graph, patchHeats(graph, patches, shape, model.patches), shape,
                          model.patches);
    }
    addScore(graph, model, featuresOf(graph, model, layers, pixels, features), heat, images);
}

/// Scores one picture from its `planes` and its `whole` square, and gives its map too.
void scoreWithTiles(OnnxGraph& graph, const SavedModel& model, const EncoderLayers& layers,
                    const Value& planes, const Value& whole)
{
    const OnnxGrid grid = OnnxGrid::of(graph, planes, model.settings.encoder.tilesAcross());
    const Value count = graph.op("Mul", {grid.columns, grid.rows});
    const Value zero = graph.integers({0});
    const Value one = graph.integers({1});
    // A picture of one tile goes through the encoder once, and any other has its whole after its
    // tiles.
    const Value wholes = graph.op("Min", {graph.op("Sub", {count, one}), one});
    const Value squares = graph.op("Concat",
                                   {grid.cut(graph, planes, kEncoderInputSize),
                                    graph.op("Slice", {whole, zero, wholes, zero})},
                                   {{"axis", 0}});
    const auto [features, patches] =
        encode(graph, squares, model.encoder.config, layers.first, true);
    const PatchShape shape = model.shape().patchShape();
    const Value heats =
        patchHeats(graph, graph.op("Slice", {patches, zero, count, zero}), shape, model.patches);
    const Value heat =
        imageHeats(graph, graph.op("Reshape", {heats, graph.integers({1, -1, model.outputs()})}),
                   shape, model.patches);
    const Value ofWhole = rowsOf(graph, features, 0, -1, kMaxTiles + 1);
    addScore(graph, model, featuresOf(graph, model, layers, whole, ofWhole), heat, 1);
    const Value hottest = graph.op("ReduceMax", {heats}, {{"axes", Sizes{2}}, {"keepdims", 0}});
    graph.addOutput(grid.asMap(graph, hottest, shape), "map", {"rows", "columns"});
}

} // namespace

Result<std::string> onnxModel(const SavedModel& model, const EncoderLayers& layers, OnnxInput input)
{
    const int side = model.shape().side();
    OnnxGraph graph = input == OnnxInput::Image ? OnnxGraph("image", {"H", "W", 3})
                                                : OnnxGraph("pixels", {"N", 3, side, side});
    if (input == OnnxInput::Pixels) {
        scoreSquares(graph, model, layers, "pixels", "N");
    } else {
        const Value planes = preparedPlanes(graph, "image", model.settings.encoder.preparation);
        const Value size = graph.integers({side});
        const Value whole = graph.op(
            "Reshape", {squashed(graph, planes, size, size), graph.integers({1, 3, side, side})});
        model.patches.empty() ? scoreSquares(graph, model, layers, whole, 1)
                              : scoreWithTiles(graph, model, layers, planes, whole);
    }
    return graph.finish(
        {{"task",
          model.sort.classes.isEmpty() ? nameOf(model.settings.task).toStdString() : "sort"},
         {"threshold", std::format("{}", model.threshold)}});
}

} // namespace kindred
