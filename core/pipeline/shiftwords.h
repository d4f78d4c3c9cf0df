#pragma once

#include "base/job.h"
#include "results/run.h"

namespace kindred {

/// Reads the images' dates, and samples of their pixels. Finds words for each group, and joins the
/// groups that get the same. A stop leaves the run without groups.
void describeShift(Run& run, const Job& job);

} // namespace kindred
