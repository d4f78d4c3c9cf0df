#pragma once

#include "cache/recordstore.h"
#include "compute/features.h"
#include "dataset/contenthash.h"

namespace kindred {

/// One encoder setting's features in mapped files, by content hash, in half precision. Safe on any
/// thread.
class FeatureCache {
public:
    /// Features that depend on the value range are kept apart for each `rangeKey`, and all others
    /// are shared.
    FeatureCache(const QString& folder, int featureSize, const QString& rangeKey = {});

    bool contains(const ContentHash& hash) const { return find(hash) != nullptr; }
    /// The record has left the process when this returns.
    Result<> add(const ContentHash& hash, std::span<const float> features, bool usedRange = false);
    /// One row for each hash, all of which must be present. The rows may outlive the cache.
    Result<Features> rows(const ContentHashes& hashes) const;
    /// Fails if a file has been cut or written over since its rows were handed out.
    Result<> checkIntact() const { return m_store->checkIntact(); }

private:
    QByteArray keyWithRange(const ContentHash& hash) const;
    const char* find(const ContentHash& hash) const;

    int m_featureSize;
    ContentHash m_rangeHash;
    std::shared_ptr<RecordStore> m_store;
};

} // namespace kindred
