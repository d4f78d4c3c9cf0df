#pragma once

#include "compute/rgbimage.h"

#include <QByteArrayView>

#include <optional>

namespace kindred {

/// A camera's JPEG at an eighth of its width and height, as it is stored: not turned upright, and
/// in its own color profile.
///
/// libjpeg decodes every coefficient even at that scale, which for 12 megapixels takes nearly as
/// long as the encoder does. But each pixel here is a block's mean, which is its first coefficient,
/// so this passes over the others several at a time. It takes only baseline YCbCr files in which
/// nothing is amiss, and is empty for all others.
std::optional<RgbImage> skimJpeg(QByteArrayView bytes);

} // namespace kindred
