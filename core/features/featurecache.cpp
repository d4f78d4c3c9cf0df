#include "features/featurecache.h"

#include "base/errors.h"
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

QByteArray FeatureCache::keyWithRange(QByteArray hash) const
{
    if (hash.size() == RecordStore::kKeySize) {
        std::ranges::transform(hash, m_rangeHash, hash.begin(), std::bit_xor());
    }
    return hash;
}

const char* FeatureCache::find(const QByteArray& hash) const
{
    const char* plain = m_store->find(hash);
    return plain == nullptr ? m_store->find(keyWithRange(hash)) : plain;
}

Result<> FeatureCache::add(const QByteArray& hash, std::span<const float> features, bool usedRange)
{
    std::vector<qfloat16> halves(features.size());
    qFloatToFloat16(halves.data(), features.data(), std::ssize(features));
    return m_store->add(usedRange ? keyWithRange(hash) : hash, std::as_bytes(std::span(halves)));
}

Result<Features> FeatureCache::rows(const QByteArrayList& hashes) const
{
    std::vector<const void*> starts(hashes.size());
    std::ranges::transform(hashes, starts.begin(),
                           [this](const QByteArray& hash) { return find(hash); });
    if (std::ranges::contains(starts, nullptr)) {
        return fail("The cache folder %1 changed while it was in use. Run again to rebuild it.",
                    m_store->folder());
    }
    return Features(std::move(starts), m_featureSize, m_store);
}

} // namespace kindred
