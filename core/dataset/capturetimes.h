#pragma once

#include "base/job.h"
#include "dataset/contenthash.h"
#include "dataset/item.h"

#include <QStringList>

#include <vector>

namespace kindred {

/// When each picture was taken, in seconds since 1970 on the camera's own clock, or 0 if its
/// metadata does not say. The cache keeps the answers under the files' content `hashes`. Of very
/// many files, none is read unless one in an even sample has a time. A stop leaves the rest at 0.
std::vector<qint64> captureTimes(const Items& items, const ContentHashes& hashes, const Job& job);

} // namespace kindred
