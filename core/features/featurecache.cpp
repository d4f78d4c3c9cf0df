#include "features/featurecache.h"

#include "compute/device.h"

#include <QFloat16>

#include <algorithm>

namespace kindred {

FeatureCache::FeatureCache(const QString& folder, int featureSize, const QString& rangeKey)
    : m_featureSize(featureSize),
      m_records(folder, featureSize * qsizetype{sizeof(qfloat16)}, rangeKey)
{
}

Result<> FeatureCache::add(const ContentHash& hash, std::span<const float> features, bool usedRange)
{
    std::vector<qfloat16> halves(features.size());
    qFloatToFloat16(halves.data(), features.data(), std::ssize(features));
    return m_records.add(hash, std::as_bytes(std::span(halves)), usedRange);
}

Result<Features> FeatureCache::rows(const ContentHashes& hashes) const
{
    std::vector<const void*> starts(hashes.size());
    // A record is checked when it is first found, which for a pool is a pass over all its features.
    constexpr qsizetype kStretch = 16'384;
    inParallel(hashes.size() / kStretch + 1, [&](std::int64_t stretch) {
        const qsizetype end = std::min<qsizetype>(hashes.size(), (stretch + 1) * kStretch);
        for (qsizetype i = stretch * kStretch; i < end; ++i) {
            starts[i] = m_records.find(hashes[i]);
        }
    });
    if (std::ranges::contains(starts, nullptr)) {
        return m_records.lost();
    }
    return Features(std::move(starts), m_featureSize, m_records.owner());
}

} // namespace kindred
