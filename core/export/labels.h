#pragma once

#include "compute/result.h"
#include "lists/marks.h"

namespace kindred {

/// Writes labels.csv, whole or not at all, and returns its number of labels. Where the pool is one
/// folder, paths inside it are relative to it. All others are absolute.
Result<qsizetype> writeLabels(const QString& file, const Marks& marks, const QStringList& roots);

} // namespace kindred
