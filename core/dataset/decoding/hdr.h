#pragma once

#include "dataset/decoding/vips.h"

namespace kindred {

/// A HEIC or AVIF picture in sRGB, if the file says that it is PQ or HLG. Reference white becomes
/// white, and highlights are rolled off below that. Any other picture is returned as it is.
vips::VImage toneMapped(const QByteArray& bytes, const vips::VImage& image);

} // namespace kindred
