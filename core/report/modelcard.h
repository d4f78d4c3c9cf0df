#pragma once

#include "models/modelfolder.h"
#include "report/reportsummary.h"

namespace kindred {

/// The Markdown of a model folder's README.md. `training` is of the run that made the model.
QByteArray modelCard(const SavedModel& model, const ReportSummary& training);

} // namespace kindred
