#pragma once

#include <QStringList>

namespace kindred {

/// The projects that were opened lately and still exist, newest first.
QStringList recentProjects();
void rememberProject(const QString& path);
/// The newest of them that has labels, and `folder` in its pool. Empty if there is none.
QString recentProjectOf(const QString& folder);

/// "eurosat (untitled)" or "survey".
QString projectTitle(const QString& path);

} // namespace kindred
