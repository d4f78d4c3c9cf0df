#pragma once

#include "encoders/encoder.h"

#include <memory>

namespace kindred {

/// No pretrained encoder. `Pooled` is a small sketch of the image, and `Pixels` has this `side`.
std::shared_ptr<const Encoder> makePixelEncoder(int side);

} // namespace kindred
