#pragma once

// The options that the commands which learn have in common.

#include "arguments.h"
#include "batch/batch.h"

namespace kindred {

/// From the options of the encoder, the groups and the delivery. `settings` has all else, and
/// `methodOptions` are those that --set may name besides the encoder's.
Result<BatchRun> batchRunFrom(const Arguments& arguments, RunSettings settings,
                              const std::vector<OptionSpec>& methodOptions);

/// --features, and its files.
void addFeaturesOption(Arguments& arguments);
Result<QStringList> featureFilesFrom(const Arguments& arguments);

/// --detections, and the full path of its file. Empty if it is not given.
void addDetectionsOption(Arguments& arguments);
QString detectionsFrom(const Arguments& arguments);

/// Has --help list a command's `own` options, and the most used of those that all runs share.
void setCommonRunOptions(Arguments& arguments, const QList<std::pair<QString, QString>>& own);

} // namespace kindred
