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
/// last only until the next.
Result<> writePieces(const QString& path, qsizetype count,
                     const std::function<QByteArrayView(qsizetype)>& piece);

/// Says, before long work starts, why `writeFile` would fail on this path.
Result<> checkWritable(const QString& path);

} // namespace kindred
