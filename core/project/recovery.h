#pragma once

// Backups of a project's labels, and making a sound project from a damaged one.

#include "compute/result.h"

#include <QDateTime>
#include <QStringList>

namespace kindred {

class Database;

/// A name beside `path` under which to write what will take its place.
QString partialName(const QString& path);

/// Where a project's backups lie, newest first. They need not exist.
QStringList backupsOf(const QString& project);

/// Copies all but the runs to the newest backup, and keeps the one before. It does nothing if that
/// has the same labels already, and fails if the labels are damaged.
Result<> backUp(const Database& project);

/// Before a new project takes this name, renames the newest sound backup of an earlier one to
/// NAME.former, so that it is not rolled away.
Result<> keepFormerBackup(const QString& project);

/// When the newest sound backup was made. Null if there is none.
QDateTime backupTime(const QString& project);

/// Writes a project of this `format` to `target`, with all that can be read of one whose runs have
/// damaged pages. Returns the runs that were lost.
Result<QList<qint64>> salvage(const Database& damaged, int format, const QString& target);

/// Puts `sound` in the place of `project`. Returns the name under which the latter is kept.
Result<QString> replaceDamaged(const QString& project, const QString& sound);

/// Makes a damaged or missing project again from its backup, and from each of its own labels and
/// runs that is still sound. Returns sentences that say so.
Result<QString> restoreProject(const QString& project);

} // namespace kindred
