#pragma once

// Exports that are folders. Each lists its files in a hidden one, by which a later export knows
// that the folder holds nothing else, and nothing that a person has edited.

#include "compute/result.h"

#include <QString>

#include <functional>

namespace kindred {

/// Says, before long work starts, why `replaceFolder` would fail. `target` must be absent, empty or
/// an earlier export of this `kind`, as it was written.
Result<> checkExportFolder(const QString& target, const QString& kind);

/// Has `fill` write into an empty folder, which then takes the place of `target`. After a failure,
/// a stop or a crash, `target` is never part old and part new.
Result<> replaceFolder(const QString& target, const QString& kind,
                       const std::function<Result<>(const QString& folder)>& fill);

} // namespace kindred
