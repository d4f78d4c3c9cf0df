#pragma once

#include "features/featuresource.h"
#include "results/run.h"

namespace kindred {

/// Gives the run's `images`, which `source` holds, their logits under `model`. It reads them a
/// block at a time.
Result<> scoreImages(const Model& model, const FeatureSource& source, const ImageIndices& images,
                     const Job& job, Run& run);

/// Joins the heat of Find's `images` to their logits, and gives them their peaks.
Result<> addHeats(const PatchModel& model, const FeatureSource& source, const ImageIndices& images,
                  const Job& job, Run& run);

/// The boxes in terms of the cropped picture. Those that the crop cuts off are left out.
std::vector<Box> withinCrop(const QList<Box>& boxes, const Crop& crop);

/// A place in the cropped picture, as one in the upright image.
Spot inWholeImage(Spot spot, const Crop& crop);

} // namespace kindred
