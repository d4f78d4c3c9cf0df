#pragma once

#include "features/featuresource.h"
#include "results/run.h"

namespace kindred {

/// A row of the model's outputs for each of the run's `images`, which `source` holds. It reads them
/// a block at a time.
Result<Matrix> outputsFor(const Model& model, const FeatureSource& source,
                          const ImageIndices& images, const Job& job, const Run& run);

/// Makes the one output of the model those images' logit.
Result<> scoreImages(const Model& model, const FeatureSource& source, const ImageIndices& images,
                     const Job& job, Run& run);

/// Joins the heats of Find's or Sort's `images` to their `logits`, and gives them their peaks.
Result<Matrix> joinedWithHeats(const Matrix& logits, const PatchModel& model,
                               const FeatureSource& source, const ImageIndices& images,
                               const Job& job, Run& run);

/// The boxes in terms of the cropped picture. Those that the crop cuts off are left out.
std::vector<Box> withinCrop(const QList<Box>& boxes, const Crop& crop);

/// A place in the cropped picture, as one in the upright image.
Spot inWholeImage(Spot spot, const Crop& crop);

} // namespace kindred
