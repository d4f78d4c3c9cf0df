#pragma once

#include "compute/features.h"
#include "compute/result.h"
#include "dataset/item.h"

#include <QStringList>

#include <functional>

namespace kindred {

/// Refuses a name whose list of rows would replace a file that is not an earlier export's.
Result<> checkFeaturesFile(const QString& file);

/// Writes `features` as a float32 NumPy file, and the paths of `items`, relative to `root` if
/// inside it, as its list of rows. `check` is as in `writePieces`.
Result<> writeFeatures(const QString& file, const Features& features, const Items& items,
                       const QString& root, const std::function<Result<>()>& check);

} // namespace kindred
