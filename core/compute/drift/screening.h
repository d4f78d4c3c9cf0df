#pragma once

// Drift's work that needs no training: a p-value and a flag for each image, and the verdict.

#include "compute/device.h"
#include "compute/drift/verdict.h"
#include "compute/groups/groups.h"
#include "compute/result.h"

#include <stop_token>

namespace kindred {

/// The distinct images of a pool: first the new ones, and then those that the reference holds too.
/// Each part is in an order that has nothing to do with content.
struct ScreenedImages {
    GroupedFeatures images{};
    /// How many files hold each image. Empty for one each.
    std::vector<std::int64_t> files{};
    /// How many of the images are in the reference.
    std::int64_t copies = 0;
    /// With patches, the heat of each image, and `PatchModel::ofReference`.
    std::vector<float> heats{};
    std::vector<float> referenceHeats{};
};

struct Screening {
    /// Its share is of the new images, and rests on their flags alone.
    Verdict verdict;
    /// These three are for each image. A logit of 0 or more is a flag.
    std::vector<float> pValues{};
    std::vector<float> logits{};
    std::vector<std::int64_t> nearest{};
    /// As `Oddness::falseFlagRate`.
    double falseFlagRate = 0;
};

/// The logit of an image that is flagged for being frozen or blank, however usual it is otherwise.
constexpr float kStuckLogit = 4;

/// Works on a pool of any size. Fails if the reference will not do.
Result<Screening> screen(const ScreenedImages& pool, const GroupedFeatures& reference,
                         double falseFlags, Device device, const std::stop_token& stop = {});

/// Adds a discriminant's estimate to the share of a verdict on the new images `fresh`, if they are
/// enough for one.
Result<Verdict> withEstimatedShare(const Verdict& verdict, const GroupedFeatures& fresh,
                                   const GroupedFeatures& reference, Device device,
                                   const std::stop_token& stop = {});

} // namespace kindred
