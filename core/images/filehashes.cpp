#include "images/filehashes.h"

#include <QCryptographicHash>

#include <sys/stat.h>

#include <array>
#include <chrono>

#include "images/decoder.h"

namespace kindred {
namespace {

using namespace std::chrono_literals;

constexpr qsizetype kHashSize = 32;

std::chrono::nanoseconds sinceEpoch(const timespec& time)
{
    return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

/// Qt's own hash differs between CPUs, and a cache may be shared.
std::array<qint64, 4> keyOf(const QString& path, const FileHashes::Stamp& stamp)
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

FileHashes::Stamp FileHashes::Stamp::of(const QString& path)
{
    struct stat file{};
    if (stat(QFile::encodeName(path).constData(), &file) != 0) {
        return {};
    }
    const auto changed = sinceEpoch(file.st_ctim);
    // Times without a fraction come from a file system that counts in seconds, or in pairs of them.
    const auto tick = file.st_ctim.tv_nsec == 0 ? 2000ms : 20ms;
    return {file.st_size, sinceEpoch(file.st_mtim).count(), changed.count(),
            changed + tick < std::chrono::system_clock::now().time_since_epoch()};
}

FileHashes::FileHashes(const QString& cacheRoot)
    : m_store(joinPath(cacheRoot, QStringLiteral("hashes")), kHashSize)
{
}

QByteArray FileHashes::find(const QString& path, const Stamp& stamp) const
{
    const auto key = keyOf(path, stamp);
    const char* hash = m_store.find(std::as_bytes(std::span(key)));
    return hash == nullptr ? QByteArray() : QByteArray(hash, kHashSize);
}

QByteArray FileHashes::findOrRead(const QString& path)
{
    const Stamp stamp = Stamp::of(path);
    if (QByteArray known = find(path, stamp); !known.isEmpty()) {
        return known;
    }
    const auto hash = readImageFile(path).transform(contentHash);
    if (hash) {
        remember(path, stamp, *hash);
    }
    return hash.value_or(QByteArray());
}

void FileHashes::remember(const QString& path, const Stamp& stamp, const QByteArray& hash)
{
    if (const auto key = keyOf(path, stamp); stamp.settled && find(path, stamp) != hash) {
        std::ignore = m_store.add(std::as_bytes(std::span(key)), hash);
    }
}

} // namespace kindred
