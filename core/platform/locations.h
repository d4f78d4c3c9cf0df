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

/// A program that is installed beside this one, such as "kindred-bench". Empty if it is not there.
QString installedProgram(const QString& name);
/// "ffmpeg" or "ffprobe": the one that is installed with Kindred, or else one on the PATH. Empty if
/// there is none.
QString ffmpegProgram(const QString& name);

/// One of Kindred's own shared libraries, such as "kindred_compute".
QString installedLibrary(const QString& name);

/// The file to which the window writes its log.
QString logFile();

} // namespace kindred
