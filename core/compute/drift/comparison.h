#pragma once

#include "compute/groups/groups.h"
#include "compute/methods/steering.h"
#include "compute/priors/prior.h"
#include "compute/training/contrast.h"

namespace kindred {

struct Comparison {
    Contrast contrast;
    /// The shifted share as estimated, whether or not there is drift.
    Prior share;
};

/// Standardises both sets, and fits a discriminant in folds that keep groups whole. The rows must
/// be distinct images, `kMinToTrain` or more in each set, in an order that has nothing to do with
/// their content. In `marks`, a person calls rows of the pool shifted (positive) or not. May throw.
Result<Comparison> compare(const GroupedFeatures& pool, const GroupedFeatures& reference,
                           std::span<const Correction> marks, Device device,
                           const std::stop_token& stop);

} // namespace kindred
