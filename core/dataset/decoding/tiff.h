#pragma once

#include "dataset/decoding/raster.h"

namespace kindred {

/// A TIFF file's first picture. `header` is libvips's view of it, which ignores what the file says
/// of its bands, scrambles some that are stored band by band, and passes over damaged tiles. So
/// libtiff is asked about those.
Result<Raster> readTiff(const QByteArray& bytes, const vips::VImage& header);

} // namespace kindred
