#pragma once

#include "bench/benchmarks.h"

namespace kindred {

/// The window on a `project` that has a Find run on a generated pool, and Drift's reference.
Result<BenchReport> benchScaleWindow(const QString& project, const QString& reference,
                                     const Job& job);

} // namespace kindred
