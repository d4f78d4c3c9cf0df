#pragma once

// From a file's bytes to its raster, for each documented format. Call these inside `withVips`.

#include "dataset/decoding/raster.h"

#include <QSize>

#include <functional>

namespace kindred {

/// Fails past the limit on an image's pixels.
Result<> checkPixels(qint64 pixels);

/// Gives the factor, 1, 2, 4 or 8, by which a JPEG of this size is reduced as it is decoded.
using JpegShrink = std::function<int(QSize)>;

/// `bytes` must outlive the raster.
Result<Raster> loadRaster(const QByteArray& bytes, const JpegShrink& shrinkFor);

/// What a file's header says. Nothing else of the file is read.
struct ImageHeader {
    /// Of the upright picture.
    QSize size{0, 0};
    /// Whether it has more than 8 bits a sample.
    bool deep = false;
};

QSize uprightSize(const vips::VImage& image);

Result<ImageHeader> readHeader(const QString& path);
Result<ImageHeader> readHeader(const QByteArray& bytes);

/// Whether a regular file starts as a JPEG, PNG, WebP, GIF or HEIF does.
bool hasCommonSignature(const QString& path);

} // namespace kindred
