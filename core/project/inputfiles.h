#pragma once

// The files that a project reads or has read. No export may replace one.

#include "project/project.h"

namespace kindred {

/// The list of groups, the detections, and the imported features with their lists, where the
/// settings name any.
QStringList filesReadBy(const RunSettings& settings);

/// The project itself, its backups, its truth files, and its lists of labels and of groups.
Result<QStringList> inputFilesOf(const Project& project);

/// Notes that labels came from those of `sources` that are files.
Result<> rememberLists(Project& project, const QStringList& sources);

} // namespace kindred
