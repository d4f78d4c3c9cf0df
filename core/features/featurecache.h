#pragma once

#include "compute/features.h"
#include "features/imagerecords.h"

namespace kindred {

/// One encoder setting's features in mapped files, by content hash, in half precision. Safe on any
/// thread.
class FeatureCache {
public:
    /// `rangeKey` is as in `ImageRecords`.
    FeatureCache(const QString& folder, int featureSize, const QString& rangeKey = {});

    bool contains(const ContentHash& hash) const { return m_records.find(hash) != nullptr; }
    bool usedRange(const ContentHash& hash) const { return m_records.usedRange(hash); }
    /// The record has left the process when this returns.
    Result<> add(const ContentHash& hash, std::span<const float> features, bool usedRange = false);
    /// One row for each hash, all of which must be present. The rows may outlive the cache.
    Result<Features> rows(const ContentHashes& hashes) const;
    /// Fails if a file has been cut or written over since its rows were handed out.
    Result<> checkIntact() const { return m_records.checkIntact(); }

private:
    int m_featureSize;
    ImageRecords m_records;
};

} // namespace kindred
