#pragma once

#include "compute/drift/verdict.h"
#include "compute/training/contrast.h"

namespace kindred {

struct Comparison {
    Contrast contrast;
    Verdict verdict;
    /// The shifted share as estimated, whether or not the test found drift.
    Prior share;
};

/// Standardises both sets, fits a discriminant in folds, and tests for drift. The rows must
/// be distinct images, in an order that has nothing to do with their content. Fails if either set
/// is too small to test. May throw.
Result<Comparison> compare(const Features& pool, const Features& reference, Device device,
                           Search search, const std::stop_token& stop);

} // namespace kindred
