#pragma once

#include "compute/sort/sortspace.h"

namespace kindred {

/// Divides the rows of the sample that have no class into a few clusters, largest first. `logits`
/// is as in `Sorted`. Examples are left out.
std::vector<Cluster> clustersOfNone(const SortSpace& space, const Matrix& logits);

} // namespace kindred
