#pragma once

// What to label next. No queue holds an image that has an answer, or one that the audit holds.

#include "workflows/workspace.h"

namespace kindred {

/// Best first. In Drift, only the images above the threshold, of one group unless that is -1.
QStringList suggestedQueue(const Workspace& workspace, qsizetype group = -1);

/// Nearest to the threshold first.
QStringList unsureQueue(const Workspace& workspace);

/// Likely positives, each the least like the picks and those before it. Empty without a catalog.
QStringList diverseQueue(const Workspace& workspace);

} // namespace kindred
