#pragma once

#include "compute/explore/poolindex.h"
#include "results/groups.h"

#include "compute/methods/method.h"
#include "pipeline/embed.h"
#include "pipeline/grouping.h"

namespace kindred {

/// An embedded pool, with all that needs no label. Every concept shares it. It never changes, so
/// any thread may read it.
struct Catalog : EmbeddedPool {
    /// How many more of the pool's files have yet to be embedded. They are not among `paths`.
    qsizetype pending = 0;
    /// The readable images, one for each row of `index`, in the order of their hashes.
    QList<qsizetype> imageOf{};
    QHash<QString, qsizetype> rowOf{};
    /// The same order without repeated contents, which is a random one that no name affects.
    QStringList randomOrder{};
    /// The `RunSettings::groupBy` that it was made with, and what that came to.
    QString groupBy{};
    GroupSources groupSources{};
    /// For each of `paths`, as in `RunImage`.
    QStringList groups{};
    QList<qint64> taken{};
    /// For each image that has a group or a copy, a number that it shares with those.
    QHash<QString, qint64> stackOf{};
    PoolIndex index{};

    const QString& pathAt(qsizetype row) const { return paths[imageOf[row]]; }
    /// The pool's images with this content.
    QStringList pathsWith(const QByteArray& hash) const;
};

/// Blocks. Null if the pool has under two readable images so far. One for Drift lacks what
/// would speed up Find.
Result<std::shared_ptr<const Catalog>> makeCatalog(const EmbeddedPool& pool, Task task,
                                                   const GroupBy& groupBy, const Job& job);
/// Embeds what the cache lacks first.
Result<std::shared_ptr<const Catalog>> makeCatalog(const QStringList& paths,
                                                   const EncoderChoice& encoder, FileHashes& hashes,
                                                   const Job& job);

/// Calls `work`, on one core if `besideEmbedding`. Threads that wait for each other get nowhere
/// while embedding keeps every core busy.
template <typename Work>
auto sharingCores(bool besideEmbedding, const Work& work)
{
    if (!besideEmbedding) {
        return work();
    }
    decltype(work()) result;
    inParallel(1, [&](std::int64_t) { result = work(); });
    return result;
}

/// Sorts indices by their content hashes. Those of equal ones stay in order.
void sortByHash(QList<qsizetype>& indices, const std::function<QByteArrayView(qsizetype)>& hashOf);

} // namespace kindred
