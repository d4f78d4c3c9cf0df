#pragma once

#include "dataset/decoding/decoder.h"
#include "dataset/filehashes.h"
#include "encoders/encoder.h"
#include "features/embedqueue.h"
#include "features/encoderchoice.h"
#include "features/featurecache.h"

#include <QDateTime>

#include <atomic>

namespace kindred {

/// Loads the network for a resolved encoder.
Result<Encoder> loadEncoder(const ResolvedEncoder& encoder);

/// Its blocks that are to be fine-tuned, as `tunedLayers` gives them.
Result<Model> loadTunedLayers(const PretrainedModel& pretrained);

/// Decodes a file's bytes as an encoder wants them.
Result<Decoded> decodeForEncoder(const QByteArray& bytes, const Preparation& preparation = {});

/// Takes files to features by way of the cache. Safe on any thread.
class Embedder {
public:
    /// `hashes` must outlive it. `cacheRoot` is usually `cacheFolder()`.
    Embedder(ResolvedEncoder encoder, FileHashes& hashes, const QString& cacheRoot);

    const ResolvedEncoder& encoder() const { return m_resolved; }

    /// Brings the files' features into the cache. What was done before a stop or a failure stays.
    Result<Embedded> embed(const QStringList& paths, const Job& job,
                           const EmbedWatcher& watcher = {});
    /// As `trimCache`, sparing all that this has used.
    QString trim() const;

    bool holds(const QByteArray& hash) const;
    /// One row for each hash that `embed` gave.
    Result<Features> features(const QByteArrayList& hashes) const { return m_cache.rows(hashes); }
    /// The same, of what a run's model reads: a network's inputs if one is trained.
    Result<Features> modelInputs(const QByteArrayList& hashes) const;
    /// Call it before a result is handed on. It fails if rows that were in use have been damaged.
    Result<> checkIntact() const;

private:
    /// The files that have not changed since their features were cached. The others are pending.
    Embedded lookUp(const QStringList& paths, const Job& job) const;
    /// Fills in `file`, and returns its pixels if they have yet to be embedded.
    std::optional<Decoded> prepare(const QString& path, EmbeddedFile& file);
    Result<Encoder> network(const Job& job);
    Result<> compute(const QStringList& paths, EmbedQueue& queue, const Job& job);

    /// `output` is the encoder's: the features, and then any inputs of a network.
    Result<> store(const QByteArray& hash, std::span<const float> output, bool usedRange);

    ResolvedEncoder m_resolved;
    FileHashes* m_hashes;
    QString m_cacheRoot;
    QDateTime m_started = QDateTime::currentDateTimeUtc();
    FeatureCache m_cache;
    /// Null unless a network is trained.
    std::unique_ptr<FeatureCache> m_inputs;
    std::mutex m_loading;
    std::atomic<bool> m_loaded = false;
    std::optional<Encoder> m_encoder;
};

} // namespace kindred
