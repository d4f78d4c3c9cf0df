#pragma once

#include "compute/audit/audit.h"

namespace kindred {

/// The highest threshold that reaches a recall of `wanted` nine times in ten, were the chance of
/// being wanted a smooth curve in the score. Such a curve expects wanted images below the lowest
/// that the checks happened to hit, where counting the checks expects none.
double thresholdFromCurves(std::span<const AuditImage> images, double wanted);

} // namespace kindred
