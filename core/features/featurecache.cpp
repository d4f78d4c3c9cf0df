#include "features/featurecache.h"

#include "base/errors.h"
#include "compute/device.h"
#include "dataset/filehashes.h"

#include <QFloat16>

#include <algorithm>

namespace kindred {

FeatureCache::FeatureCache(const QString& folder, int featureSize, const QString& rangeKey)
    : m_featureSize(featureSize), m_rangeHash(contentHash(rangeKey.toUtf8())),
      m_store(std::make_shared<RecordStore>(folder, featureSize * qsizetype{sizeof(qfloat16)}))
{
    m_store->refresh();
}

QByteArray FeatureCache::keyWithRange(const ContentHash& hash) const
{
    QByteArray key = hash.toByteArray();
    std::ranges::transform(key, m_rangeHash.view(), key.begin(), std::bit_xor());
    return key;
}

const char* FeatureCache::find(const ContentHash& hash) const
{
    const char* plain = m_store->find(hash.view());
    return plain == nullptr ? m_store->find(keyWithRange(hash)) : plain;
}

Result<> FeatureCache::add(const ContentHash& hash, std::span<const float> features, bool usedRange)
{
    std::vector<qfloat16> halves(features.size());
    qFloatToFloat16(halves.data(), features.data(), std::ssize(features));
    return m_store->add(usedRange ? keyWithRange(hash) : hash.toByteArray(),
                        std::as_bytes(std::span(halves)));
}

Result<Features> FeatureCache::rows(const ContentHashes& hashes) const
{
    std::vector<const void*> starts(hashes.size());
    // A record is checked when it is first found, which for a pool is a pass over all its features.
    constexpr qsizetype kStretch = 16'384;
    inParallel(hashes.size() / kStretch + 1, [&](std::int64_t stretch) {
        const qsizetype end = std::min<qsizetype>(hashes.size(), (stretch + 1) * kStretch);
        for (qsizetype i = stretch * kStretch; i < end; ++i) {
            starts[i] = find(hashes[i]);
        }
    });
    if (std::ranges::contains(starts, nullptr)) {
        return fail("The cache folder %1 changed while it was in use. Run again to rebuild it.",
                    m_store->folder());
    }
    return Features(std::move(starts), m_featureSize, m_store);
}

} // namespace kindred
