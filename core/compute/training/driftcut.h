#pragma once

// What Drift does before and after a method's training. The input must have its screening.

#include "compute/drift/comparison.h"
#include "compute/training/train.h"

namespace kindred {

/// Compares the two sets, and fills in the prior and the verdict of `trained`. May throw.
Result<Comparison> settleDrift(const TrainingInput& input, const std::stop_token& stop,
                               Trained& trained);

/// Moves the cut of the last step, in which shifted is the positive side, so that the model flags
/// only what the verdict or a person's marks give grounds for.
void cutDrift(const TrainingInput& input, const Comparison& comparison, Trained& trained);

} // namespace kindred
