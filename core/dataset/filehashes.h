#pragma once

#include "cache/recordstore.h"
#include "dataset/contenthash.h"
#include "dataset/item.h"
#include "platform/filestamp.h"
#include "platform/locations.h"

#include <QByteArray>

namespace kindred {

/// Keeps files' content hashes in the cache for as long as their paths, sizes and times stay the
/// same, so that each file is read once. Safe on any thread.
class FileHashes {
public:
    /// It knows nothing until `refresh`.
    explicit FileHashes(const QString& cacheRoot = cacheFolder());

    /// Takes in what the cache holds.
    void refresh() { m_store.refresh(); }
    /// Empty if the file is unknown or has changed.
    ContentHash find(ItemId item, const FileStamp& stamp) const;
    /// The same for a file as it is now, which is read if need be. Empty if it cannot be.
    ContentHash findOrRead(ItemId item);
    /// `stamp` is from before the file was read. If the cache cannot take it, nothing happens.
    void remember(ItemId item, const FileStamp& stamp, const ContentHash& hash);

private:
    RecordStore m_store;
};

} // namespace kindred
