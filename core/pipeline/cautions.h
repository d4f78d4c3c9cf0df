#pragma once

#include "compute/training/train.h"
#include "results/run.h"

namespace kindred {

/// Warns of what may mislead in a Find run: too few picks, picks from one folder or group, or hits
/// that crowd into one folder.
void addCautions(Run& run, const Trained& trained);

} // namespace kindred
