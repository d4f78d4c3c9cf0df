#pragma once

#include "compute/rgbimage.h"

#include <array>
#include <span>
#include <string>

namespace kindred {

/// Simple measures of a picture, of the kind that a person can name.
struct Traits {
    enum Kind : std::uint8_t {
        Brightness,   ///< The mean luma, from 0 to 1.
        Contrast,     ///< The deviation of the luma.
        Sharpness,    ///< Differences between neighbors, against those four pixels apart.
        Noise,        ///< The noise's deviation, by Immerkaer's filter and its median.
        Color,        ///< The mean distance from grey.
        Warmth,       ///< Red less blue.
        Tint,         ///< Green less the mean of red and blue.
        Size,         ///< Pixels in the file.
        Quantization, ///< The mean step of a JPEG file's table, or 0.
        Blockiness,   ///< As `measureBlockiness`.
        Kinds
    };

    std::array<float, Kinds> values{};
    /// Make and model. Empty if the file names none.
    std::string camera{};
};

/// Leaves the size, the compression and the camera to the caller.
Traits measureTraits(const RgbImage& image);

/// The steps between pixels at the edges of JPEG's blocks of 8, against those in their middles. It
/// is about 1 without blocks, and shows compression in a file that was since saved in another way.
float measureBlockiness(const RgbImage& image);

/// Words for what sets `group` apart from `reference`, such as "darker". A difference is named only
/// if it is significant and large, and if it also holds between most of the group and `nearest`,
/// each one's nearest reference image: a group of forests is not darker for being forests.
std::vector<std::string> nameDifferences(std::span<const Traits> group,
                                         std::span<const Traits> nearest,
                                         std::span<const Traits> reference);

} // namespace kindred
