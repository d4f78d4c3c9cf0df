#pragma once

// The layers of SigLIP (Zhai et al. 2023) and SigLIP 2 (Tschannen et al. 2025). Both were trained
// with the tanh form of GELU. The exact one takes its place here, and differs by under 0.0005.

#include "encoders/vit/weightreader.h"

namespace kindred {

/// `tower` is "vision_model." or "text_model.".
VitLayers::Block siglipBlock(const WeightReader& reader, const std::string& tower, int index,
                             int heads);

/// The image tower's head, in which one learned query attends to all patches.
Model siglipHead(const WeightReader& reader, int heads);

} // namespace kindred
