#pragma once

#include "compute/groups/groups.h"
#include "compute/patches/patchmodel.h"

namespace kindred {

/// Patches are learned from so many images of a reference at most.
constexpr std::int64_t kMaxPatchReference = 1000;

/// Drift's model of patches, without its `join`. A patch's heat grows with its distance to the
/// nearest of a bank of the reference's, as in PatchCore (Roth et al. 2022). `groups` may go on
/// past the bags, whose order has nothing to do with their content.
Result<PatchModel> fitPatchBank(const Bags& reference, const GroupIds& groups, Device device,
                                const std::stop_token& stop);

} // namespace kindred
