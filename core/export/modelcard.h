#pragma once

#include "export/account.h"
#include "export/modelfolder.h"

namespace kindred {

/// The Markdown of a model folder's README.md. `training` is of the run that made the model.
QByteArray modelCard(const SavedModel& model, const Account& training);

} // namespace kindred
