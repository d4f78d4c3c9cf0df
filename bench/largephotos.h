#pragma once

#include "base/job.h"
#include "compute/result.h"
#include "dataset/item.h"

namespace kindred {

/// Writes `files` into `folder` enlarged to 4000 x 3000, with as much noise as makes them a
/// camera's 3 MB.
Result<Items> enlarged(const Items& files, const QString& folder, const Job& job);

} // namespace kindred
