#pragma once

#include "compute/metrics/interval.h"
#include "compute/metrics/metrics.h"

namespace kindred {

/// One image of the ranking that is measured. That need not be the one that was stratified.
struct AuditImage {
    float logit = 0;
    Label label = Label::None;
    /// Its stratum in the plan, or -1.
    int stratum = -1;
    /// It was drawn at random, and `label` is the answer.
    bool checked = false;
    /// The model has learned from it, or from a near-copy.
    bool learned = false;
};

/// The result is what an export would hold: the images labeled wanted, and the unlabeled ones that
/// reach the threshold.
struct AuditFigures {
    std::int64_t checks = 0;
    std::int64_t inResult = 0;
    Interval precision;
    Interval recall;
    /// Wanted images that are not in the result.
    Interval missed;
    /// How many more checks should halve the width of that interval. 0 if it is under one image.
    std::int64_t checksToHalve = 0;
};

/// `threshold` is a score.
AuditFigures auditFigures(std::span<const AuditImage> images, double threshold);

/// The highest threshold at which the recall is `wanted` or more: by `thresholdFromCurves`, and
/// also by its estimate from the checks or, if `surely`, the low end of that interval. It is 0 if
/// nothing less than the whole pool will do.
double thresholdForRecall(std::span<const AuditImage> images, double wanted, bool surely);

/// From the checks, each weighted by the images that it stands for. Empty without ten of each
/// answer.
std::optional<Roc> auditRoc(std::span<const AuditImage> images);

} // namespace kindred
