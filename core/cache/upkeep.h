#pragma once

// What the cache holds, and keeping it within its limit. `root` is usually `cacheFolder()`.

#include "compute/result.h"

#include <QDateTime>
#include <QList>

#include <limits>

namespace kindred {

constexpr qint64 kNoCacheLimit = std::numeric_limits<qint64>::max();

struct CachePart {
    /// Its folder within the cache.
    QString name;
    qint64 bytes = 0;
    /// Images, or else files.
    qint64 entries = 0;
    QDateTime used{};
    /// Weights are never pruned, since a machine may have no way to fetch them again.
    bool limited = true;
};

/// In order of name. It counts only files that Kindred has made.
QList<CachePart> inspectCache(const QString& root);
/// Of the parts that the limit covers.
qint64 limitedBytes(const QList<CachePart>& parts);

/// It is kept in the cache folder, so that it holds for all who share that.
qint64 cacheLimit(const QString& root);
Result<> setCacheLimit(const QString& root, qint64 bytes);

struct Pruning {
    /// What was used longest ago goes, until no more than this is left.
    qint64 bytes = kNoCacheLimit;
    /// What was last used before this goes in any case, and what was used since the next stays.
    /// Either may be null.
    QDateTime dropBefore{};
    QDateTime keepSince{};
};

struct Pruned {
    qint64 removed = 0;
    qint64 left = 0;
};

Pruned pruneCache(const QString& root, const Pruning& pruning);

/// Prunes to the limit after work that began at `start`, but spares what has been used since an
/// hour before that. Returns a warning if that leaves too much, else nothing.
QString trimCache(const QString& root, const QDateTime& start);

} // namespace kindred
