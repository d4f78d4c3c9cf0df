#pragma once

// TIFF files as instruments and scientific programs write them, with the directory before the
// pixels.

#include <QImage>

namespace kindred::test {

struct TiffLayout {
    /// The values of TIFF's SampleFormat.
    enum class Type : std::uint8_t { Unsigned = 1, Signed = 2, Float = 3 };
    /// The values of its Compression. JPEG takes 8-bit RGB in one strip.
    enum class Packing : std::uint8_t { None = 1, Jpeg = 7, Deflate = 8 };

    int bits = 8;
    Type type = Type::Unsigned;
    Packing packing = Packing::None;
    bool planar = false;
    /// The side of a tile, or 0 for strips.
    int tile = 0;
    bool whiteIsZero = false;
    /// Whether the last band is transparency.
    bool alpha = false;
    QByteArray profile{};
};

/// Gives the sample of a band at a place.
using SampleAt = std::function<double(int band, int x, int y)>;

/// Red, green and blue from `low` to `high`. Any further band is stripes.
SampleAt samplesOf(const QImage& image, double low = 0, double high = 255);

QByteArray tiffOf(QSize size, int bands, const SampleAt& sampleAt, const TiffLayout& layout = {});

} // namespace kindred::test
