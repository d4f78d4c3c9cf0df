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
    /// How many more of the pool's files have yet to be embedded. They are not among `items`.
    qsizetype pending = 0;
    /// The readable images, one for each row of `index`, in the order of their hashes.
    IndexedList<Row, ImageIndex> imageOf{};
    ItemMap<Row> rowOf{};
    /// The same order without repeated contents, which is a random one that no name affects.
    Items randomOrder{};
    /// The `RunSettings::groupBy` that it was made with, and what that came to.
    QString groupBy{};
    GroupSources groupSources{};
    /// For each of `items`, as in `RunImage`.
    QList<SharedText> groups{};
    QList<qint64> taken{};
    /// For each image that has a group or a copy, a number that it shares with those.
    ItemMap<qint32> stackOf{};
    std::shared_ptr<const PoolIndex> index{};
    /// Whether it takes a run's word for the pool's files, which have yet to be looked at.
    bool provisional = false;

    ItemId itemAt(Row row) const { return items[imageOf[row]]; }
    /// The pool's images with this content.
    Items itemsWith(const ContentHash& hash) const;
};

/// Blocks. Null if the pool has under two readable images so far. One for Drift lacks what
/// would speed up Find. `earlier` may be null, and saves the work if it is of the same files.
Result<std::shared_ptr<const Catalog>>
makeCatalog(const EmbeddedPool& pool, Task task, const GroupBy& groupBy, const Job& job,
            const std::shared_ptr<const Catalog>& earlier = {});
/// The provisional catalog of a Find run's images, without a look at any of them. Fails unless
/// `encoder` gives the run's features and the cache has them all. Blocks.
Result<std::shared_ptr<const Catalog>> catalogOfRun(const Run& run, const EncoderChoice& encoder,
                                                    FileHashes& hashes, const Job& job);
/// Embeds what the cache lacks first.
Result<std::shared_ptr<const Catalog>> makeCatalog(const Items& items, const EncoderChoice& encoder,
                                                   FileHashes& hashes, const Job& job);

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
void sortByHash(ImageIndices& indices, const std::function<ContentHash(ImageIndex)>& hashOf);

} // namespace kindred
