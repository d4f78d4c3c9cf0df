#pragma once

#include "compute/priors/cut.h"
#include "compute/training/picks.h"

namespace kindred {

/// Whether the pool holds anything like the fair picks. It is `Found` unless the opposite is plain.
/// `space` has the picks as its positives, and `heldOutRanks` starts with the fair ones'.
Cut::Finding findingOf(const TrainingInput& input, const FeatureSpace& space, const Picks& picks,
                       std::span<const float> heldOutRanks);

/// Whether held-out picks rank higher than images drawn at random would.
bool beatChance(std::span<const float> heldOutRanks);

} // namespace kindred
