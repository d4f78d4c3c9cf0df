#pragma once

#include "compute/encoders/vitlayers.h"
#include "compute/networks/model.h"

namespace kindred {

/// The bytes of model.onnx: one graph from `pixels` [N, 3, 224, 224] in [0, 1] to `score` [N].
Result<std::string> onnxModel(const VitConfig& config, const VitLayers& encoder, const Model& head,
                              const std::map<std::string, std::string>& metadata);

} // namespace kindred
