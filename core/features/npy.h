#pragma once

#include "compute/matrix.h"
#include "compute/result.h"

#include <QString>

namespace kindred {

/// The most that an array may take in memory, where each value has four bytes.
constexpr qint64 kMaxArrayBytes = qint64{8} << 30;

/// Reads a NumPy file of floats with two dimensions, in either order and of any precision.
Result<Matrix> readNpy(const QString& path);

/// What comes before the values in a NumPy file of float32, row by row.
QByteArray npyHeader(qint64 rows, qint64 cols);

/// The list of rows that goes with a file of features: features.csv for features.npy.
QString rowListFor(const QString& file);

} // namespace kindred
