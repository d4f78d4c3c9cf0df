#pragma once

#include "cache/recordstore.h"
#include "compute/features.h"

#include <QByteArrayList>

namespace kindred {

/// One encoder setting's features in mapped files, by content hash, in half precision. Safe on any
/// thread.
class FeatureCache {
public:
    FeatureCache(const QString& folder, int featureSize);

    bool contains(const QByteArray& hash) const { return m_store->find(hash) != nullptr; }
    /// The record has left the process when this returns.
    Result<> add(const QByteArray& hash, std::span<const float> features);
    /// One row for each hash, all of which must be present. The rows may outlive the cache.
    Result<Features> rows(const QByteArrayList& hashes) const;

private:
    int m_featureSize;
    std::shared_ptr<RecordStore> m_store;
};

} // namespace kindred
