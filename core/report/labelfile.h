#pragma once

#include "compute/result.h"
#include "dataset/marks.h"
#include "results/sortlabels.h"

namespace kindred {

/// The text of labels.csv. `cellOf` gives an image's path as it is to be written.
QByteArray labelsCsv(const Marks& marks, const std::function<QString(ItemId)>& cellOf);

/// Writes it whole or not at all, and returns its number of labels. Where the pool is one folder,
/// paths inside it are relative to it. All others are absolute.
Result<qsizetype> writeLabels(const QString& file, const Marks& marks, const QStringList& roots);

/// The same two for Sort, with a row for each pick. "none" is none of these, and "not fox" rules
/// out one class.
QByteArray classLabelsCsv(const SortLabels& labels, const std::function<QString(ItemId)>& cellOf);
Result<qsizetype> writeClassLabels(const QString& file, const SortLabels& labels,
                                   const QStringList& roots);

/// The labels that have boxes as COCO JSON, with a category for each class. Returns the number of
/// its images.
Result<qsizetype> writeBoxes(const QString& file, const QList<ClassLabels>& classes,
                             const QStringList& roots);

} // namespace kindred
