#pragma once

#include "dataset/decoding/decoder.h"
#include "dataset/filehashes.h"
#include "encoders/encoder.h"
#include "features/embedqueue.h"
#include "features/encoderchoice.h"
#include "features/featurecache.h"
#include "features/featuresource.h"
#include "features/paircache.h"
#include "features/patchcache.h"
#include "features/wordencoder.h"

#include <QDateTime>

#include <atomic>

namespace kindred {

/// Loads the network for a resolved encoder.
Result<std::shared_ptr<const Encoder>> loadEncoder(const ResolvedEncoder& encoder);

/// Its blocks that are to be fine-tuned, as `tunedLayers` gives them.
Result<Model> loadTunedLayers(const PretrainedModel& pretrained);

/// The encoder's own classifier. Fails unless it has one that reads the features as they are
/// configured.
Result<Layer> loadClassifier(const ResolvedEncoder* encoder);

/// Decodes a file's bytes as an encoder wants them.
Result<Decoded> decodeForEncoder(const QByteArray& bytes, const Preparation& preparation = {});

/// Takes files through an encoder to features, by way of the cache.
class Embedder : public FeatureSource {
public:
    /// `hashes` must outlive it. `cacheRoot` is usually `cacheFolder()`. Without a `network`, it
    /// loads one when it needs it.
    Embedder(ResolvedEncoder encoder, FileHashes& hashes, const QString& cacheRoot,
             std::shared_ptr<const Encoder> network = {});

    /// As `embed`, for files that pass by once. They never enter the table of items, which only
    /// grows.
    Result<QList<EmbeddedFile>> embedPassing(const QStringList& paths, const Job& job);

    FeatureKey key() const override { return m_resolved.cacheKey(); }
    FeatureShape shape() const override
    {
        return {m_resolved.featureSize(), m_resolved.parts(), m_resolved.inputSize()};
    }
    const ResolvedEncoder* encoder() const override { return &m_resolved; }
    Result<Embedded> embed(const Items& items, const Job& job,
                           const EmbedWatcher& watcher = {}) override;
    bool holds(const ContentHash& hash) const override;
    Result<Features> features(const ContentHashes& hashes) const override
    {
        return m_cache.rows(hashes);
    }
    Result<Features> modelInputs(const ContentHashes& hashes) const override;

    Result<Bags> patches(const ContentHashes& hashes) const override
    {
        return m_patches ? m_patches->rows(hashes) : Bags();
    }
    Result<std::vector<float>> directionOf(const QString& words) const override;
    Result<> checkIntact() const override;
    QString trim() const override;

private:
    /// An image that has yet to be embedded.
    struct Prepared {
        EncoderInput input;
        /// As in `Decoded`.
        bool usedRange = false;
    };

    /// The files that have not changed since their features were cached. The others are pending.
    Embedded lookUp(const Items& items, const Job& job) const;
    /// Fills in `file`, and returns its pixels if they have yet to be embedded.
    std::optional<Prepared> prepare(ItemId item, EmbeddedFile& file);
    std::optional<Prepared> prepare(const QString& path, EmbeddedFile& file);
    Result<Prepared> decode(const QByteArray& bytes) const;
    Result<> loadNetwork(const Job& job);
    Result<> compute(const Items& items, EmbedQueue& queue, const Job& job);

    /// Stores what the encoder gave, or gives `file` its problem.
    Result<> keep(EmbeddedFile& file, const Encoding& encoding, TileGrid grid, bool usedRange);
    Result<> store(const ContentHash& hash, const Encoding& encoding, TileGrid grid,
                   bool usedRange);

    ResolvedEncoder m_resolved;
    FileHashes* m_hashes;
    QString m_cacheRoot;
    QDateTime m_started = QDateTime::currentDateTimeUtc();
    FeatureCache m_cache;
    /// Null unless the encoder is a pair.
    std::unique_ptr<PairCache> m_pair;
    /// Null unless a network is trained.
    std::unique_ptr<FeatureCache> m_inputs;
    /// Null unless the encoder has patches.
    std::unique_ptr<PatchCache> m_patches;
    /// The text tower is loaded for the first words. Each retraining asks for the last ones again.
    mutable std::mutex m_readingWords;
    mutable std::optional<WordEncoder> m_wordEncoder;
    mutable std::pair<QString, std::vector<float>> m_lastWords;
    std::once_flag m_hashesRead;
    std::mutex m_loading;
    std::atomic<bool> m_loaded = false;
    std::shared_ptr<const Encoder> m_encoder;
};

} // namespace kindred
