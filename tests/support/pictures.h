#pragma once

// Image files in the ways that people save them.

#include <QImage>

namespace kindred::test {

/// A smooth scene, 320 by 240, that differs from each of its turns and mirror images. Its colors
/// can be printed, and fit a palette.
QImage scene();

/// `format` is an ending with libvips's options, such as ".jpg[interlace]".
QByteArray saved(const QImage& image, const char* format, int orientation = 1);
/// With other pictures after the first.
QByteArray savedWithPages(const QImage& image, const char* format);
/// Each value is multiplied by `gain`, in 16 bits or in floating point.
QByteArray savedWide(const QImage& image, const char* format, double gain, bool floating = false);
QByteArray savedAsCmyk(const QImage& image, const char* format);
/// A CMYK JPEG file again, as YCCK.
QByteArray asYcck(const QByteArray& cmyk);

/// The mean difference of their values, from 0 to 255. It is 255 if the sizes differ.
double differenceOf(const QImage& a, const QImage& b);

} // namespace kindred::test
