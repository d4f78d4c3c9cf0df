#pragma once

#include "encoders/vit/vitlayers.h"
#include "models/modelfolder.h"

namespace kindred {

enum class OnnxInput : std::uint8_t {
    Pixels, ///< For model.onnx: `pixels` [N, 3, side, side] in [0, 1].
    Image,  ///< For pipeline.onnx: `image` [H, W, 3] in the file's own values.
};

/// The bytes of one graph from that input to `score`. `layers` are the encoder's, if there is one.
Result<std::string> onnxModel(const SavedModel& model, const VitLayers& layers, OnnxInput input);

} // namespace kindred
