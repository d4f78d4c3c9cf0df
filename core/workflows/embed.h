#pragma once

#include "features/embedder.h"

#include <QMap>

namespace kindred {

struct EmbedRequest {
    QStringList paths;
    EncoderChoice encoder;
    /// Whether to return the features, besides caching them.
    bool wantFeatures = false;
};

struct EmbedOutcome {
    /// The readable files in the order given, and if wanted, a row of features for each.
    QStringList paths;
    Matrix features;
    /// A row is this many feature vectors side by side.
    int parts = 1;
    Precision precision = Precision::Fp32;
    /// The reason for each of the other files.
    QMap<QString, QString> skipped;
    /// How many images the cache lacked.
    qint64 computed = 0;
};

/// Brings the files' features into the cache, after downloading the encoder if need be. Blocks.
Result<EmbedOutcome> embedFiles(const EmbedRequest& request, FileHashes& hashes, const Job& job,
                                const Embedder::Skipped& skipped = {});

/// The failure of a folder, with the first of its files and why that could not be read.
std::unexpected<Error> noneReadable(const QString& root, const QString& file, const QString& why);

} // namespace kindred
