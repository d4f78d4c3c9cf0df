#pragma once

#include "compute/features.h"
#include "compute/patches/bags.h"
#include "dataset/filehashes.h"
#include "dataset/rangesurvey.h"
#include "features/embedqueue.h"
#include "features/encoderchoice.h"

namespace kindred {

struct FeatureShape {
    int size = 0;
    /// The features are this many vectors side by side.
    int parts = 1;
    /// Of what a network reads of an image: its pixels or tokens. 0 if no network is trained.
    int networkInputSize = 0;

    /// Of what a model reads: the one or the other.
    int modelInputSize() const { return networkInputSize > 0 ? networkInputSize : size; }
};

/// Where images get their features from: an encoder, or files that the user has brought. Features
/// are known by the content hashes of their images. Safe on any thread.
class FeatureSource {
public:
    FeatureSource() = default;
    FeatureSource(const FeatureSource&) = delete;
    FeatureSource& operator=(const FeatureSource&) = delete;
    virtual ~FeatureSource() = default;

    virtual FeatureKey key() const = 0;
    virtual FeatureShape shape() const = 0;
    /// Null where the features were made elsewhere.
    virtual const ResolvedEncoder* encoder() const { return nullptr; }

    /// Makes the items' features ready. What was done before a stop or a failure stays.
    virtual Result<Embedded> embed(const Items& items, const Job& job,
                                   const EmbedWatcher& watcher = {}) = 0;
    virtual bool holds(const ContentHash& hash) const = 0;
    /// One row for each hash that `embed` gave.
    virtual Result<Features> features(const ContentHashes& hashes) const = 0;
    /// The same, of what a run's model reads: a network's inputs if one is trained.
    virtual Result<Features> modelInputs(const ContentHashes& hashes) const
    {
        return features(hashes);
    }

    /// The same, of their patches. It has no rows if there are no patches.
    virtual Result<Bags> patches(const ContentHashes&) const { return Bags(); }

    /// The direction among the features that the words stand for, at length 1.
    virtual Result<std::vector<float>> directionOf(const QString&) const
    {
        return failure("These features cannot be searched by words.");
    }

    /// Call it before a result is handed on. It fails if rows that were in use have been damaged.
    virtual Result<> checkIntact() const { return {}; }
    /// As `trimCache`, sparing all that this has used.
    virtual QString trim() const { return {}; }
};

/// Downloads an encoder's weights if need be. `hashes` must outlive the result.
Result<std::shared_ptr<FeatureSource>> openFeatureSource(const EncoderChoice& choice,
                                                         bool withPatches, FileHashes& hashes,
                                                         const Job& job);

} // namespace kindred
