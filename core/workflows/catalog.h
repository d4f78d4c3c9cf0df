#pragma once

#include "compute/explore/poolindex.h"
#include "features/embedder.h"

namespace kindred {

/// An embedded pool, with all that needs no label. Every concept shares it. It never changes, so
/// any thread may read it.
struct Catalog {
    EncoderChoice encoder;
    /// For examples outside the pool. Only one thread may use it at a time.
    std::shared_ptr<Embedder> embedder;
    QStringList paths;
    Embedded embedded;
    /// The readable images, one for each row of `index`, in the order of their hashes.
    QList<qsizetype> imageOf{};
    QHash<QString, qsizetype> rowOf{};
    /// The same order without repeated contents, which is a random one that no name affects.
    QStringList randomOrder{};
    /// For the images that have near-copies, the first row of their burst.
    QHash<QString, qint64> burstOf{};
    PoolIndex index{};

    const QString& pathAt(qsizetype row) const { return paths[imageOf[row]]; }
    /// The pool's images with this content.
    QStringList pathsWith(const QByteArray& hash) const;
};

/// Embeds what the cache lacks. Blocks. Null if the pool has under two readable images.
Result<std::shared_ptr<const Catalog>> makeCatalog(const QStringList& paths,
                                                   const EncoderChoice& encoder, FileHashes& hashes,
                                                   const Job& job);

} // namespace kindred
