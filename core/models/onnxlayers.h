#pragma once

#include "compute/networks/model.h"
#include "models/onnxgraph.h"

namespace kindred {

/// Adds the layers to the graph, and returns their output for `x`.
OnnxGraph::Value addLayers(OnnxGraph& graph, OnnxGraph::Value x, const Model& layers,
                           double normEpsilon = kLayerNormEpsilon);

/// Reshapes `x`, where a 0 keeps that size, and then puts its axes in `order`.
OnnxGraph::Value rearranged(OnnxGraph& graph, const OnnxGraph::Value& x,
                            const OnnxGraph::Sizes& shape, const OnnxGraph::Sizes& order);

} // namespace kindred
