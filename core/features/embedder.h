#pragma once

#include "compute/encoders/encoder.h"
#include "features/encoderchoice.h"
#include "features/featurecache.h"
#include "images/filehashes.h"

namespace kindred {

/// What became of one file: its features are in the cache under `hash`, or it has a `problem`.
struct EmbeddedFile {
    QByteArray hash;
    QString problem;

    bool operator==(const EmbeddedFile&) const = default;
};

struct Embedded {
    /// One for each path, in order.
    std::vector<EmbeddedFile> files;
    /// How many of them the cache did not hold already.
    qint64 computed = 0;
};

/// Loads the network for a resolved encoder.
Result<Encoder> loadEncoder(const ResolvedEncoder& encoder);

/// Its blocks that are to be fine-tuned, as `tunedLayers` gives them.
Result<Model> loadTunedLayers(const Checkpoint& checkpoint);

/// Decodes a file's bytes as an encoder wants them.
Result<RgbImage> decodeForEncoder(const QByteArray& bytes);

/// Takes files to features by way of the cache. One thread uses it at a time.
class Embedder {
public:
    /// Told of a skipped file at once, on any thread.
    using Skipped = std::function<void(const QString& path, const QString& problem)>;

    /// `hashes` must outlive it. `cacheRoot` is usually `cacheFolder()`.
    Embedder(ResolvedEncoder encoder, FileHashes& hashes, const QString& cacheRoot);

    const ResolvedEncoder& encoder() const { return m_resolved; }

    /// Brings the files' features into the cache. What was done before a stop or a failure stays.
    Result<Embedded> embed(const QStringList& paths, const Job& job, const Skipped& skipped = {});

    bool holds(const QByteArray& hash) const;
    /// One row for each hash that `embed` gave.
    Result<Matrix> features(const QByteArrayList& hashes) const { return m_cache.read(hashes); }
    /// The same, of what a run's model reads: a network's inputs if one is trained. Safe on any
    /// thread.
    Result<Matrix> modelInputs(const QByteArrayList& hashes) const;

private:
    /// Fills in `file`, and returns its pixels if they have yet to be embedded.
    std::optional<RgbImage> prepare(const QString& path, EmbeddedFile& file);

    /// `output` is the encoder's: the features, and then any inputs of a network.
    Result<> store(const QByteArray& hash, std::span<const float> output);

    ResolvedEncoder m_resolved;
    FileHashes* m_hashes;
    FeatureCache m_cache;
    /// Null unless a network is trained.
    std::unique_ptr<FeatureCache> m_inputs;
    std::optional<Encoder> m_encoder;
};

} // namespace kindred
