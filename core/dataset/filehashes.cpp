#include "dataset/filehashes.h"

#include <array>
#include <chrono>
#include <span>

#include "dataset/decoding/decoder.h"
#include "platform/paths.h"

namespace kindred {
namespace {

/// Qt's own hash differs between CPUs, and a cache may be shared.
std::array<qint64, 4> keyOf(const QString& path, const FileStamp& stamp)
{
    return {static_cast<qint64>(std::hash<std::u16string_view>()(path)), stamp.size, stamp.modified,
            stamp.changed};
}

} // namespace

FileHashes::FileHashes(const QString& cacheRoot)
    : m_store(joinPath(cacheRoot, QStringLiteral("hashes")), ContentHash::kSize)
{
}

ContentHash FileHashes::find(ItemId item, const FileStamp& stamp) const
{
    const auto key = keyOf(item.path(), stamp);
    const char* hash = m_store.find(std::as_bytes(std::span(key)));
    return hash == nullptr ? ContentHash() : ContentHash::fromBytes({hash, ContentHash::kSize});
}

ContentHash FileHashes::findOrRead(ItemId item)
{
    const FileStamp stamp = FileStamp::of(item.file());
    if (const ContentHash known = find(item, stamp); !known.isEmpty()) {
        return known;
    }
    const auto hash = readImageFile(item.path()).transform(&ImageFile::hash);
    if (hash) {
        remember(item, stamp, *hash);
    }
    return hash.value_or(ContentHash());
}

void FileHashes::remember(ItemId item, const FileStamp& stamp, const ContentHash& hash)
{
    if (const auto key = keyOf(item.path(), stamp); stamp.settled && find(item, stamp) != hash) {
        std::ignore = m_store.add(std::as_bytes(std::span(key)), hash.view());
    }
}

} // namespace kindred
