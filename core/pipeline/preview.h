#pragma once

#include "features/encoderchoice.h"

#include <QImage>

namespace kindred {

/// An image file as it enters the encoder or the network: cropped, rendered and squashed. It
/// downloads nothing. Blocks.
Result<QImage> seenByModel(const QString& path, const EncoderChoice& encoder);

/// Writes that as a PNG file. Without a value range, it chooses one from the image's folder.
/// Returns the preparation that it used.
Result<Preparation> writePreview(const QString& path, EncoderChoice encoder, const QString& target,
                                 const Job& job);

} // namespace kindred
