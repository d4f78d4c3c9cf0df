#pragma once

#include "compute/patches/bags.h"
#include "features/imagerecords.h"

namespace kindred {

/// One encoder setting's patches in mapped files, with a record for each tile. Safe on any thread.
class PatchCache {
public:
    /// `rangeKey` is as in `ImageRecords`.
    PatchCache(const QString& folder, PatchShape shape, const QString& rangeKey);

    bool contains(const ContentHash& hash) const { return !find(hash).tiles.empty(); }
    /// `tokens` is [tiles, patches, width].
    Result<> add(const ContentHash& hash, std::span<const float> tokens, TileGrid grid,
                 bool usedRange);
    /// One bag for each hash, all of which must be present. The bags may outlive the cache.
    Result<Bags> rows(const ContentHashes& hashes) const;
    Result<> checkIntact() const { return m_records.checkIntact(); }

private:
    /// It has no tiles unless the cache holds them all.
    Bag find(const ContentHash& hash) const;

    PatchShape m_shape;
    ImageRecords m_records;
};

} // namespace kindred
