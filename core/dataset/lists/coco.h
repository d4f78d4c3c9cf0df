#pragma once

// Boxes as COCO JSON.

#include "dataset/lists/imagelist.h"

#include <functional>

namespace kindred {

/// The category of what Find looks for.
constexpr QLatin1StringView kWantedCategory("wanted");

/// By its ending.
bool isCocoFile(const QString& file);

/// Makes a pick of each image that has a box of the wanted category: the file's only one, "wanted",
/// or the one that is named `category`. Boxes of the category "not wanted" say "not this part".
/// Paths are read as in `readImageList`.
Result<ImageList> readCoco(const QString& file, const QStringList& roots, const QString& category);

/// Those of each category's marks that have boxes, in pixels of the upright images. `nameOf` gives
/// an image's file_name. Fails if one's size cannot be read.
Result<QByteArray> cocoOf(const QList<std::pair<QString, Marks>>& categories,
                          const std::function<QString(ItemId)>& nameOf);

} // namespace kindred
