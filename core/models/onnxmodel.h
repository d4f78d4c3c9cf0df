#pragma once

#include "encoders/vit/vitlayers.h"
#include "models/modelfolder.h"

namespace kindred {

enum class OnnxInput : std::uint8_t {
    Pixels, ///< For model.onnx: `pixels` [N, 3, side, side] in [0, 1].
    Image,  ///< For pipeline.onnx: `image` [H, W, 3] in the file's own values.
};

/// Those of a model's encoder, and of the second of a pair. They are empty where there is none.
struct EncoderLayers {
    std::reference_wrapper<const VitLayers> first;
    std::reference_wrapper<const VitLayers> second;
};

/// The bytes of one graph from that input to `score`.
Result<std::string> onnxModel(const SavedModel& model, const EncoderLayers& layers,
                              OnnxInput input);

} // namespace kindred
