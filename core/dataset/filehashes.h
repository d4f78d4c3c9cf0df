#pragma once

#include "cache/recordstore.h"
#include "platform/filestamp.h"
#include "platform/locations.h"

#include <QByteArray>

namespace kindred {

/// The SHA-256 of a file's bytes, by which features are cached.
QByteArray contentHash(const QByteArray& bytes);

/// Keeps files' content hashes in the cache for as long as their paths, sizes and times stay the
/// same, so that each file is read once. Safe on any thread.
class FileHashes {
public:
    /// It knows nothing until `refresh`.
    explicit FileHashes(const QString& cacheRoot = cacheFolder());

    /// Takes in what the cache holds.
    void refresh() { m_store.refresh(); }
    /// Empty if the file is unknown or has changed.
    QByteArray find(const QString& path, const FileStamp& stamp) const;
    /// The same for a file as it is now, which is read if need be. Empty if it cannot be.
    QByteArray findOrRead(const QString& path);
    /// `stamp` is from before the file was read. If the cache cannot take it, nothing happens.
    void remember(const QString& path, const FileStamp& stamp, const QByteArray& hash);

private:
    RecordStore m_store;
};

} // namespace kindred
