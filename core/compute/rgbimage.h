#pragma once

#include <cstdint>
#include <vector>

namespace kindred {

/// Upright sRGB pixels: height x width x 3 bytes, with no padding.
struct RgbImage {
    int width = 0;
    int height = 0;
    std::vector<std::uint8_t> pixels;
};

} // namespace kindred
