#pragma once

#include "compute/features.h"
#include "compute/result.h"

#include <QStringList>

#include <functional>

namespace kindred {

/// The list of rows that goes with a feature file: features.csv for features.npy.
QString rowListFor(const QString& file);

/// Refuses a name whose list of rows would replace a file that is not an earlier export's.
Result<> checkFeaturesFile(const QString& file);

/// Writes `features` as a float32 NumPy file, and `paths`, relative to `root` if inside it, as its
/// list of rows. `check` is as in `writePieces`.
Result<> writeFeatures(const QString& file, const Features& features, const QStringList& paths,
                       const QString& root, const std::function<Result<>()>& check);

} // namespace kindred
