#pragma once

#include "project/project.h"

namespace kindred {

/// Points a project at `folder` in place of its folder `old`, with all labels, runs and settings.
/// Whatever else is missing, and lies in the same place beside the new folder, goes along. It is
/// refused if `folder` does not hold the images that the project knows.
Result<> relink(Project& project, const QString& old, const QString& folder);

/// The project's folder that has moved to `folder`: the one that is `named`, else the one that is
/// missing, else the only one.
Result<QString> folderToRelink(const Project& project, const QString& named, const QString& folder);

/// Whether the project's file is in another folder than it was, and one of its own folders is gone
/// from its old place but lies in the same place beside the new one.
bool hasMovedWithItsFolders(const Project& project);
/// Relinks those folders, and notes where the project is now. One that holds other pictures is left
/// missing.
void followOwnMove(Project& project);

} // namespace kindred
