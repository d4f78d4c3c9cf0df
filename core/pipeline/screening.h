#pragma once

// Drift's work that needs no training: a p-value and a flag for each image, and the verdict.

#include "base/job.h"
#include "compute/drift/screening.h"
#include "features/featuresource.h"
#include "results/run.h"

namespace kindred {

struct ScreenedRun {
    /// The pool's distinct images that are not in the reference, in the order of their hashes.
    GroupedFeatures fresh;
    /// Its rows start with those images, and its shares are of them.
    Screening ofDistinct;
    /// For each image of the run, a logit that is 0 or more where the image is flagged.
    QList<float> logits;
    /// For each, its nearest image of the reference.
    QList<PickIndex> nearest;
};

/// Gives the run's images their p-values. They must have their groups, and say whether they are in
/// the reference. Unless `patches` is empty, it gives them their peaks too.
Result<ScreenedRun> screenRun(Run& run, const FeatureSource& source,
                              const GroupedFeatures& reference, const PatchModel& patches,
                              const Job& job);

/// Raises each image's logit to that of its flag, if that is higher.
void addFlags(Run& run, const ScreenedRun& screened);

/// Turns shares of the `tested` images into shares of the whole pool: those that are in the
/// reference count as not shifted, and each frame of a frozen camera as shifted.
Verdict ofWholePool(Verdict verdict, const Run& run, std::int64_t tested);

} // namespace kindred
