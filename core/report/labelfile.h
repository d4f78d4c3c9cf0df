#pragma once

#include "compute/result.h"
#include "dataset/marks.h"

namespace kindred {

/// The text of labels.csv. Where the pool is one folder, paths inside it are relative to it. All
/// others are absolute.
QByteArray labelsCsv(const Marks& marks, const QStringList& roots);

/// Writes it whole or not at all, and returns its number of labels.
Result<qsizetype> writeLabels(const QString& file, const Marks& marks, const QStringList& roots);

} // namespace kindred
