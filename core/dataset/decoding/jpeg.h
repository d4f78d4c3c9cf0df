#pragma once

// JPEG files, read by libjpeg itself. libvips hides which warnings libjpeg gave, and misses those
// of the last rows.

#include "compute/result.h"

#include <QByteArrayView>

#include <vector>

namespace kindred {

/// Interleaved bytes, as stored: not upright, and in the file's own color profile.
struct JpegPixels {
    int width = 0;
    int height = 0;
    /// 1 for grey, 3 for RGB and 4 for CMYK.
    int bands = 0;
    std::vector<std::uint8_t> samples{};
};

/// `shrink` is 1, 2, 4 or 8. Fails with libjpeg's own words if any of the picture is missing.
Result<JpegPixels> decodeJpeg(QByteArrayView file, int shrink);

/// The mean step of a JPEG file's first quantisation table, which rises with its compression: about
/// 6 at quality 95 and 58 at quality 50. It is 0 for any other file.
double quantizationStep(QByteArrayView file);

} // namespace kindred
