#pragma once

#include "base/job.h"
#include "compute/result.h"
#include "methods/methodregistry.h"
#include "pipeline/learn.h"

namespace kindred {

/// The result at one prior: the unlabeled images that score 0.5 or more.
struct SweepPoint {
    double prior = 0;
    qint64 suggested = 0;
    /// How many of them the run on show suggests too.
    qint64 shared = 0;
};

/// Trains once for each of five priors across the range of `shown`'s, or from half to twice one
/// that was given. `request` needs its catalog. Blocks.
Result<QList<SweepPoint>> sweepPrior(LearnRequest request, const Run& shown,
                                     const MethodRegistry& methods, const Job& job);

} // namespace kindred
