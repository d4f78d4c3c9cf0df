#pragma once

#include "cache/recordstore.h"
#include "compute/features.h"

#include <QByteArrayList>

namespace kindred {

/// One encoder setting's features in mapped files, by content hash, in half precision. Safe on any
/// thread.
class FeatureCache {
public:
    /// Features that depend on the `white` level are kept apart for each, and all others are
    /// shared.
    FeatureCache(const QString& folder, int featureSize, qint64 white = 0);

    bool contains(const QByteArray& hash) const { return find(hash) != nullptr; }
    /// The record has left the process when this returns.
    Result<> add(const QByteArray& hash, std::span<const float> features, bool levelled = false);
    /// One row for each hash, all of which must be present. The rows may outlive the cache.
    Result<Features> rows(const QByteArrayList& hashes) const;

private:
    QByteArray levelledKey(QByteArray hash) const;
    const char* find(const QByteArray& hash) const;

    int m_featureSize;
    qint64 m_white;
    std::shared_ptr<RecordStore> m_store;
};

} // namespace kindred
