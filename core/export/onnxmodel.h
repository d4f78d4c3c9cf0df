#pragma once

#include "compute/encoders/vitlayers.h"
#include "export/modelfolder.h"
#include "features/encoderchoice.h"

namespace kindred {

/// The bytes of model.onnx: one graph from `pixels` [N, 3, side, side] in [0, 1] to `score` [N].
/// `layers` are the encoder's, if there is one.
Result<std::string> onnxModel(const SavedModel& model, const VitLayers& layers,
                              const std::map<std::string, std::string>& metadata);

} // namespace kindred
