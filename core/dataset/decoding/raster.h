#pragma once

// An image's samples, on their way to colors. All of this throws as libvips does.

#include "dataset/decoding/vips.h"
#include "dataset/rendering.h"

namespace kindred {

/// A file's first picture, as stored. It may be streamed, so its pixels can be read only once.
struct Raster {
    vips::VImage image;
    /// The band that the file calls transparency, counted from 0.
    std::optional<int> alpha{};
    /// Whether the samples are plain numbers of more than 8 bits, which may use only a part of
    /// their type's range. The two after it count only then.
    bool wide = false;
    bool whiteIsZero = false;
    /// The value that marks missing data.
    std::optional<double> noData{};

    bool isFloat() const { return vips_band_format_isfloat(image.format()) != 0; }
};

/// Whether the bands are grey, RGB or measurements, and not a color model such as CMYK or Lab.
bool hasPlainBands(const vips::VImage& image);

/// Leaves one band or three, as `Rendering::bands` says, and then any transparency. Fails if the
/// file lacks a band.
Result<Raster> withBands(Raster raster, const QList<int>& bands);

/// Of a wide raster that has been through `withBands`. Empty if all of its data is missing.
std::optional<Extremes> extremesOf(const Raster& raster);

/// Takes `range` of such a raster to black and white.
vips::VImage mapped(const Raster& raster, ValueRange range);

} // namespace kindred
