#pragma once

#include "pipeline/trainingset.h"

namespace kindred {

/// Learns the request's classes, and writes them into the run, which then has no focus.
Result<> sortRun(const LearnRequest& request, const TrainingSet& set, const Job& job, Run& run);

} // namespace kindred
