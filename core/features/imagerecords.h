#pragma once

#include "cache/recordstore.h"
#include "dataset/contenthash.h"

namespace kindred {

/// Values of one size in the cache, by content hash. Those that depend on the value range are kept
/// apart for each `rangeKey`, and all others are shared. Safe on any thread.
class ImageRecords {
public:
    ImageRecords(const QString& folder, qsizetype valueSize, const QString& rangeKey);

    /// Null if it is absent. It stays in place for as long as `owner()` lives.
    const char* find(const ContentHash& hash) const;
    /// Whether a value that is there depends on the range.
    bool usedRange(const ContentHash& hash) const { return m_store->find(hash.view()) == nullptr; }
    /// The record has left the process when this returns.
    Result<> add(const ContentHash& hash, QByteArrayView value, bool usedRange);

    std::shared_ptr<const void> owner() const { return m_store; }
    /// Fails if a file has been cut or written over since its values were handed out.
    Result<> checkIntact() const { return m_store->checkIntact(); }
    /// The failure for a value that was there and is no more.
    std::unexpected<Error> lost() const;

private:
    QByteArray keyWithRange(const ContentHash& hash) const;

    ContentHash m_rangeHash;
    std::shared_ptr<RecordStore> m_store;
};

} // namespace kindred
