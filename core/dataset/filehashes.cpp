#include "dataset/filehashes.h"

#include <QCryptographicHash>

#include <array>
#include <chrono>
#include <span>

#include "dataset/decoding/decoder.h"
#include "platform/paths.h"

namespace kindred {
namespace {

constexpr qsizetype kHashSize = 32;

/// Qt's own hash differs between CPUs, and a cache may be shared.
std::array<qint64, 4> keyOf(const QString& path, const FileStamp& stamp)
{
    return {static_cast<qint64>(std::hash<std::u16string_view>()(path)), stamp.size, stamp.modified,
            stamp.changed};
}

} // namespace

QByteArray contentHash(const QByteArray& bytes)
{
    // Setting one up takes longer than hashing a small file.
    thread_local QCryptographicHash hash(QCryptographicHash::Sha256);
    hash.reset();
    hash.addData(bytes);
    return hash.result();
}

FileHashes::FileHashes(const QString& cacheRoot)
    : m_store(joinPath(cacheRoot, QStringLiteral("hashes")), kHashSize)
{
}

QByteArray FileHashes::find(const QString& path, const FileStamp& stamp) const
{
    const auto key = keyOf(path, stamp);
    const char* hash = m_store.find(std::as_bytes(std::span(key)));
    return hash == nullptr ? QByteArray() : QByteArray(hash, kHashSize);
}

QByteArray FileHashes::findOrRead(const QString& path)
{
    const FileStamp stamp = FileStamp::of(path);
    if (QByteArray known = find(path, stamp); !known.isEmpty()) {
        return known;
    }
    const auto hash = readImageFile(path).transform(contentHash);
    if (hash) {
        remember(path, stamp, *hash);
    }
    return hash.value_or(QByteArray());
}

void FileHashes::remember(const QString& path, const FileStamp& stamp, const QByteArray& hash)
{
    if (const auto key = keyOf(path, stamp); stamp.settled && find(path, stamp) != hash) {
        std::ignore = m_store.add(std::as_bytes(std::span(key)), hash);
    }
}

} // namespace kindred
