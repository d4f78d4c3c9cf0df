#pragma once

#include "encoders/encoder.h"
#include "encoders/vit/vitconfig.h"

#include <memory>

namespace kindred {

/// ViT, DINOv2 or SigLIP's image tower. It has the output `Tokens` or `Patches` if `config` asks
/// for one.
Result<std::shared_ptr<const Encoder>>
makeVitEncoder(const VitConfig& config, const Weights& weights, Precision precision, Device device);

} // namespace kindred
