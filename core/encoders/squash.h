#pragma once

#include "compute/rgbimage.h"
#include "compute/tensors.h"

namespace kindred {

/// [1, 3, height, width] bytes. This resampling is the one that Pillow calls bicubic.
inline Tensor squash(RgbImage& image, int height, int width)
{
    const Tensor pixels =
        at::from_blob(image.pixels.data(), {1, image.height, image.width, 3}, at::kByte);
    return at::_upsample_bicubic2d_aa(pixels.permute({0, 3, 1, 2}), {height, width}, false);
}

inline Tensor squash(RgbImage& image, int side)
{
    return squash(image, side, side);
}

} // namespace kindred
