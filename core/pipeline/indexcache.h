#pragma once

#include "base/job.h"
#include "compute/explore/poolindex.h"
#include "dataset/contenthash.h"

namespace kindred {

/// `PoolIndex::create`, by way of the cache. `digest` names all that decides the features. The
/// cache keeps the last few indexes, and one that is damaged is made again. Blocks.
Result<PoolIndex> cachedIndex(const ContentHash& digest, const Features& features, int parts,
                              Device device, const Job& job);

} // namespace kindred
