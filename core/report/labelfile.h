#pragma once

#include "compute/result.h"
#include "dataset/marks.h"

namespace kindred {

/// The text of labels.csv. `cellOf` gives an image's path as it is to be written.
QByteArray labelsCsv(const Marks& marks, const std::function<QString(ItemId)>& cellOf);

/// Writes it whole or not at all, and returns its number of labels. Where the pool is one folder,
/// paths inside it are relative to it. All others are absolute.
Result<qsizetype> writeLabels(const QString& file, const Marks& marks, const QStringList& roots);

/// The same as COCO JSON, of the labels that have boxes.
Result<qsizetype> writeBoxes(const QString& file, const Marks& marks, const QStringList& roots);

} // namespace kindred
