#pragma once

#include "pipeline/trainingset.h"

namespace kindred {

/// `train` for an intake with a network. It resumes from a checkpoint if there is one, keeps new
/// ones, and reports its rate. `watch` records each step into `run`.
Result<Trained> trainNetwork(const Method& method, const Options& options, const TrainingSet& set,
                             const Job& job, const std::function<void(const Trained&)>& watch,
                             Run& run);

} // namespace kindred
