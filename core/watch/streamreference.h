#pragma once

#include "models/modelfolder.h"
#include "results/watch.h"

namespace kindred {

/// What a watch compares its images with: a Drift model's reference, and any accepted changes.
struct StreamReference {
    Oddness oddness;
    StreamGrouper grouper;
    ChangeTest test;

    /// What the test takes of an image with this oddness, and this logit from the model's head.
    std::vector<float> measuresOf(const SavedModel& model, float odd, float logit) const;

    /// The last of the `accepted` says what is usual, and all of them say what is near.
    static Result<StreamReference> of(const SavedModel& model,
                                      const QList<AcceptedChange>& accepted,
                                      const WatchSettings& settings, const Job& job);
};

/// The day or the folder by which the model's reference would group this image, as
/// `FolderTrail::key`.
std::string groupKeyOf(const SavedModel& model, const QString& path);

} // namespace kindred
