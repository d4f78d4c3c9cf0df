#pragma once

#include <QStringList>

namespace kindred {

/// Holds what can be made again: KINDRED_CACHE, else `kindred` in the user's cache folder.
QString cacheFolder();

/// Holds projects that have not been given a name.
QString untitledProjectFolder();

/// The installed one, then those that KINDRED_PLUGIN_PATH lists.
QStringList pluginFolders();

/// A file or folder that is installed with the program, such as "sample".
QString installedPath(const QString& name);

/// The one spelling by which Kindred knows a file or folder: absolute, with its folder's links
/// resolved. A linked file keeps its own name.
QString normalPath(const QString& path);

/// The files need not exist.
bool isSameFile(const QString& a, const QString& b);

/// `root` is a folder and both are absolute.
bool isInside(const QString& path, const QString& root);
bool isInsideAny(const QString& path, const QStringList& roots);
QString pathWithin(const QString& path, const QString& root);
QString joinPath(const QString& root, const QString& relative);

} // namespace kindred
