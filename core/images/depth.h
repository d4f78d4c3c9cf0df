#pragma once

// Files of more than 8 bits a sample. Only the decoder includes this. All throw as libvips does.

#include <vips/vips8>

#include <optional>

namespace kindred {

/// Whether the samples are plain numbers, which may use only a part of their type's range.
bool hasWideSamples(const vips::VImage& header);

/// The value that all but a few hot pixels of such an image stay within. Empty for floating-point
/// samples that run from 0 to 1, which need no white level.
std::optional<double> peakOf(const vips::VImage& image);

/// Takes 0 to black and `white` to white, in 8 bits.
vips::VImage narrowed(const vips::VImage& image, double white);

} // namespace kindred
