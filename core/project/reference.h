#pragma once

#include "project/project.h"

namespace kindred {

/// The folders whose images are Drift's reference, unless they have a label of their own.
Result<QStringList> referenceFolders(const Project& project);
Result<> setReferenceFolders(Project& project, QStringList folders);

/// The image's own label, else `Label::Reference` if one of those `folders` holds it.
Label labelIn(const Labels& labels, const QStringList& folders, const QString& path);
/// The images of `pool` that those folders make the reference, then those labeled so.
QStringList referenceIn(const Labels& labels, const QStringList& folders, const QStringList& pool);

} // namespace kindred
