#pragma once

#include "dataset/preparation.h"
#include "models/onnxgraph.h"

namespace kindred {

/// Adds the value range and the crop to the graph. They take `image` [H, W, 3], in the file's own
/// values, to planes [3, h, w] of bytes.
OnnxGraph::Value preparedPlanes(OnnxGraph& graph, const OnnxGraph::Value& image,
                                const Preparation& preparation);

/// The planes as [3, height, width] in [0, 1]. Both sizes are lists of one integer.
OnnxGraph::Value squashed(OnnxGraph& graph, const OnnxGraph::Value& planes,
                          const OnnxGraph::Value& height, const OnnxGraph::Value& width);

/// A list of one integer.
OnnxGraph::Value sizeOf(OnnxGraph& graph, const OnnxGraph::Value& x, std::int64_t axis);

} // namespace kindred
