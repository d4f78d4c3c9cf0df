#pragma once

// The steps of scoring with a saved model that a batch and a watch share.

#include "features/featuresource.h"
#include "models/modelfolder.h"
#include "pipeline/apply.h"

namespace kindred {

/// Reads the request's model, without its patches if the request does without them.
Result<SavedModel> modelFor(const ApplyRequest& request, const Job& job);
Result<ResolvedEncoder> encoderFor(const SavedModel& model, const ApplyRequest& request);

/// A run of the model on the folder `root`, with no images yet.
Run newRun(const SavedModel& model, const ApplyRequest& request, const QString& root,
           const FeatureSource& source);

/// Gives the run's images the logits that the model has learned. Drift's flags are left to the
/// caller.
Result<> scoreBatch(const SavedModel& model, const FeatureSource& source, const Job& job, Run& run);

} // namespace kindred
