#pragma once

#include <QStringList>

namespace kindred {

/// The projects that were opened lately and still exist, newest first.
QStringList recentProjects();
void rememberProject(const QString& path);

/// "eurosat (untitled)" or "survey".
QString projectTitle(const QString& path);

} // namespace kindred
