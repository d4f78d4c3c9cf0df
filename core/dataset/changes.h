#pragma once

#include "dataset/filehashes.h"
#include "dataset/scanner.h"

#include <vector>

namespace kindred {

/// How a folder's images have changed.
struct Changes {
    qint64 added = 0;
    qint64 changed = 0;
    qint64 removed = 0;

    bool any() const { return added + changed + removed > 0; }
    /// "3 added, 1 removed".
    QString text() const;
    Changes& operator+=(const Changes& more);
};

/// The content that files had when they were last read. A file whose times have changed is compared
/// with it, since a touch or a hard link changes no picture.
class KnownContent {
public:
    KnownContent() = default;
    /// `hashAt` gives the content hash of each of `items`. `hashes` must outlive this.
    KnownContent(Items items, std::function<ContentHash(qsizetype)> hashAt, FileHashes& hashes);

    /// False for a file that it does not know.
    bool isUnchanged(ItemId item);

private:
    Items m_items;
    std::function<ContentHash(qsizetype)> m_hashAt;
    FileHashes* m_hashes = nullptr;
    /// Made on first use, which is seldom.
    ItemMap<qsizetype> m_indexOf;
};

/// A folder at one moment.
struct FolderState {
    Scan scan;
    /// Why it has no images.
    QString problem{};
    /// A digest of each image's size and times. A first scan has no time to take them.
    std::vector<std::size_t> stamps{};
    /// Since the state that it followed.
    Changes changes{};

    /// Scans `root` again, and looks at every image's times. Blocks, and fails only if it is
    /// stopped.
    Result<FolderState> next(const QString& root, KnownContent& known, const Job& job) const;
};

/// A warning for work that began with `scan`, if the images of `root` have changed since. Else
/// empty.
QString changesDuring(const Scan& scan, const QString& root, KnownContent known, const Job& job);

} // namespace kindred
