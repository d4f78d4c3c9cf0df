#include "images/filehashes.h"

#include <QCryptographicHash>
#include <QFileInfo>
#include <QTimeZone>

namespace kindred {

QByteArray contentHash(const QByteArray& bytes)
{
    return QCryptographicHash::hash(bytes, QCryptographicHash::Sha256);
}

FileHashes::Stamp FileHashes::Stamp::of(const QString& path)
{
    const QFileInfo info(path);
    return {info.size(), info.lastModified(QTimeZone::UTC).toMSecsSinceEpoch(),
            info.metadataChangeTime(QTimeZone::UTC).toMSecsSinceEpoch()};
}

QByteArray FileHashes::find(const QString& path, const Stamp& stamp) const
{
    const std::scoped_lock lock(m_mutex);
    const auto known = m_known.constFind(path);
    return known != m_known.cend() && known->first == stamp ? known->second : QByteArray();
}

QByteArray FileHashes::lastKnown(const QString& path) const
{
    const std::scoped_lock lock(m_mutex);
    return m_known.value(path).second;
}

void FileHashes::remember(const QString& path, const Stamp& stamp, const QByteArray& hash)
{
    const std::scoped_lock lock(m_mutex);
    m_known.insert(path, {stamp, hash});
}

} // namespace kindred
