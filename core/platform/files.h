#pragma once

#include "compute/result.h"

#include <QByteArray>
#include <QList>
#include <QString>

#include <functional>

namespace kindred {

/// For a dead link, a pipe or the like, what it is. Empty for a file, and where there is nothing.
QString whyNoFile(const QString& path);

/// Reads a regular file of at most `limit` bytes. The error gives the cause without the name.
Result<QByteArray> readFile(const QString& path, qint64 limit);

/// Replaces the file whole, or leaves it as it was.
Result<> writeFile(const QString& path, const QByteArray& bytes);

/// The same, for bytes that are too many to join first.
Result<> writePieces(const QString& path, const QList<QByteArrayView>& pieces);

/// The same, for bytes that are too many to hold. `piece` gives each of `count` in turn, which need
/// last only until the next. `check`, if given, has the last word before the file is replaced.
Result<> writePieces(const QString& path, qsizetype count,
                     const std::function<QByteArrayView(qsizetype)>& piece,
                     const std::function<Result<>()>& check = {});

/// Renames `source` to `target` in one step, in place of any file there.
Result<> replaceFile(const QString& source, const QString& target);

/// Makes a folder and any above it. The error gives the cause without the name.
Result<> makeFolder(const QString& path);
/// The same, with a whole sentence as the error.
Result<> ensureFolder(const QString& path);

/// Says, before long work starts, why `writeFile` would fail on this path.
Result<> checkWritable(const QString& path);

} // namespace kindred
