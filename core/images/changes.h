#pragma once

#include "images/scanner.h"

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
    Result<FolderState> next(const QString& root, const Job& job) const;
};

/// A warning for work that began with `scan`, if the images of `root` have changed since. Else
/// empty.
QString changesDuring(const Scan& scan, const QString& root, const Job& job);

} // namespace kindred
