#pragma once

#include "encoders/encoder.h"
#include "features/encoderchoice.h"
#include "features/featurecache.h"

namespace kindred {

/// The features of each encoder of a pair, in the caches that each has by itself. So an image that
/// both have seen needs no more work, and either one can go on from the pair's.
class PairCache {
public:
    PairCache(const ResolvedEncoder& pair, const QString& cacheRoot);

    bool contains(const ContentHash& hash) const
    {
        return m_first.contains(hash) && m_second.contains(hash);
    }
    Result<> add(const ContentHash& hash, const Encoding& encoding, bool usedRange);
    /// Adds the pair's features of an image that this `contains` to `joined`.
    Result<> join(const ContentHash& hash, FeatureCache& joined) const;

private:
    FeatureCache m_first;
    FeatureCache m_second;
    int m_firstParts;
    int m_secondParts;
};

/// The cache of an encoder's features under `cacheRoot`.
FeatureCache featureCacheOf(const ResolvedEncoder& encoder, const QString& cacheRoot);

} // namespace kindred
