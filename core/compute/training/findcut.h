#pragma once

#include "compute/training/picks.h"

namespace kindred {

/// Moves the cut of Find's last step to where the picks and answers put it, and fills in the prior,
/// the threshold and the cut of `trained`. The step still has all of its held-out ranks, and a
/// logit for each row of `input.pool`, of which the first `trained.learnedFrom` are a random
/// sample.
///
/// It leaves a step alone whose prior was given, or whose method has a cut of its own or no
/// held-out models.
/// `space` may be null if there are no picks.
void settleCut(const TrainingInput& input, const FeatureSpace* space, const Picks& picks,
               Trained& trained);

} // namespace kindred
