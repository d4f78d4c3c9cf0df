#pragma once

#include "compute/result.h"

#include <QStringList>

namespace kindred {

// Each takes the words after the command's name.

Result<> findCommand(const QStringList& words);
Result<> sortCommand(const QStringList& words);
Result<> driftCommand(const QStringList& words);
Result<> scoreCommand(const QStringList& words);
Result<> watchCommand(const QStringList& words);
Result<> methodsCommand(const QStringList& words);
Result<> demoCommand(const QStringList& words);
Result<> embedCommand(const QStringList& words);
Result<> previewCommand(const QStringList& words);
Result<> exportCommand(const QStringList& words);
Result<> relinkCommand(const QStringList& words);
Result<> restoreCommand(const QStringList& words);
Result<> cacheCommand(const QStringList& words);

/// Opens the window on a project or folder, or on nothing if `path` is empty.
Result<> windowCommand(const QString& path, int& argc, char** argv);

} // namespace kindred
