#include "features/imagerecords.h"

#include "base/errors.h"

#include <algorithm>

namespace kindred {

ImageRecords::ImageRecords(const QString& folder, qsizetype valueSize, const QString& rangeKey)
    : m_rangeHash(contentHash(rangeKey.toUtf8())),
      m_store(std::make_shared<RecordStore>(folder, valueSize))
{
    m_store->refresh();
}

QByteArray ImageRecords::keyWithRange(const ContentHash& hash) const
{
    QByteArray key = hash.toByteArray();
    std::ranges::transform(key, m_rangeHash.view(), key.begin(), std::bit_xor());
    return key;
}

const char* ImageRecords::find(const ContentHash& hash) const
{
    const char* plain = m_store->find(hash.view());
    return plain == nullptr ? m_store->find(keyWithRange(hash)) : plain;
}

Result<> ImageRecords::add(const ContentHash& hash, QByteArrayView value, bool usedRange)
{
    return m_store->add(usedRange ? keyWithRange(hash) : hash.toByteArray(), value);
}

std::unexpected<Error> ImageRecords::lost() const
{
    return fail("The cache folder %1 changed while it was in use. Run again to rebuild it.",
                m_store->folder());
}

} // namespace kindred
