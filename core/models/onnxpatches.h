#pragma once

#include "compute/patches/patchmodel.h"
#include "models/onnxgraph.h"

namespace kindred {

/// As `TileGrid`. Both are lists of one integer.
struct OnnxGrid {
    OnnxGraph::Value columns;
    OnnxGraph::Value rows;

    /// For `planes` [3, h, w], as `TileGrid::of`.
    static OnnxGrid of(OnnxGraph& graph, const OnnxGraph::Value& planes, int across);

    /// [tiles, 3, side, side] in [0, 1].
    OnnxGraph::Value cut(OnnxGraph& graph, const OnnxGraph::Value& planes, int side) const;
    /// Lays `heats` [tiles, patches] out as `Bag::asMap` does.
    OnnxGraph::Value asMap(OnnxGraph& graph, const OnnxGraph::Value& heats, PatchShape shape) const;
};

/// Takes `tokens` [N, patches, width] to each patch's heats [N, patches, classes]. They are first
/// rounded as the cache rounds them, since the model was fitted to such patches.
OnnxGraph::Value patchHeats(OnnxGraph& graph, const OnnxGraph::Value& tokens, PatchShape shape,
                            const PatchModel& model);

/// Takes `heats` [N, any, classes] to each row's heats [N, classes].
OnnxGraph::Value imageHeats(OnnxGraph& graph, const OnnxGraph::Value& heats, PatchShape shape,
                            const PatchModel& model);

} // namespace kindred
