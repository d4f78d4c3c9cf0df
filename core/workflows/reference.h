#pragma once

#include "project/project.h"

namespace kindred {

/// The folders whose images are Drift's reference, unless they have a label of their own.
QStringList referenceFolders(const Project& project);
Result<> setReferenceFolders(Project& project, QStringList folders);

} // namespace kindred
