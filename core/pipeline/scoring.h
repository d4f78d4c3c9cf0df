#pragma once

#include "features/featuresource.h"
#include "results/run.h"

namespace kindred {

/// Gives the run's `images`, which `source` holds, their logits under `model`. It reads them a
/// block at a time.
Result<> scoreImages(const Model& model, const FeatureSource& source, const ImageIndices& images,
                     const Job& job, Run& run);

} // namespace kindred
