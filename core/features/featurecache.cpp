#include "features/featurecache.h"

#include "base/errors.h"

#include <QFloat16>

#include <algorithm>

namespace kindred {

FeatureCache::FeatureCache(const QString& folder, int featureSize)
    : m_featureSize(featureSize),
      m_store(std::make_shared<RecordStore>(folder, featureSize * qsizetype{sizeof(qfloat16)}))
{
    m_store->refresh();
}

Result<> FeatureCache::add(const QByteArray& hash, std::span<const float> features)
{
    std::vector<qfloat16> halves(features.size());
    qFloatToFloat16(halves.data(), features.data(), std::ssize(features));
    return m_store->add(hash, std::as_bytes(std::span(halves)));
}

Result<Features> FeatureCache::rows(const QByteArrayList& hashes) const
{
    std::vector<const void*> starts(hashes.size());
    std::ranges::transform(hashes, starts.begin(),
                           [this](const QByteArray& hash) { return m_store->find(hash); });
    if (std::ranges::contains(starts, nullptr)) {
        return fail("The cache folder %1 changed while it was in use. Run again to rebuild it.",
                    m_store->folder());
    }
    return Features(std::move(starts), m_featureSize, m_store);
}

} // namespace kindred
