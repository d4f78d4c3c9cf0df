#pragma once

#include "dataset/changes.h"
#include "features/embedder.h"

#include <QMap>

namespace kindred {

/// Files, and what became of each under one encoder. Some may be pending.
struct EmbeddedPool {
    EncoderChoice encoder;
    std::shared_ptr<Embedder> embedder;
    QStringList paths;
    Embedded embedded;

    /// The reason for each file that cannot be used.
    QMap<QString, QString> skipped() const;
    /// `hashes` must outlive the result.
    KnownContent content(FileHashes& hashes) const;
};

/// Brings the files' features into the cache, after downloading the encoder if need be. Blocks.
/// `partial` is as in `EmbedWatcher`, and takes the place of its own.
Result<EmbeddedPool> embedPool(const QStringList& paths, const EncoderChoice& encoder,
                               FileHashes& hashes, const Job& job, EmbedWatcher watcher = {},
                               const std::function<void(EmbeddedPool)>& partial = {});

struct EmbedOutcome {
    /// The readable files in the order given, and a row of features for each.
    QStringList paths;
    Features features;

    Precision precision = Precision::Fp32;
    /// The reason for each of the other files.
    QMap<QString, QString> skipped;
    /// How many images the cache lacked.
    qint64 computed = 0;

    static Result<EmbedOutcome> of(const EmbeddedPool& pool);
};

/// The failure of a folder, with the first of its files and why that could not be read.
std::unexpected<Error> noneReadable(const QString& root, const QString& file, const QString& why);

} // namespace kindred
