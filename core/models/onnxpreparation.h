#pragma once

#include "dataset/preparation.h"
#include "models/onnxgraph.h"

namespace kindred {

/// Adds the value range, the crop and the squash to the graph. They take `image` [H, W, 3], in the
/// file's own values, to [1, 3, side, side] in [0, 1].
OnnxGraph::Value preparedPixels(OnnxGraph& graph, const OnnxGraph::Value& image,
                                const Preparation& preparation, int side);

} // namespace kindred
