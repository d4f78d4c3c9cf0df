#pragma once

#include "compute/result.h"
#include "dataset/contenthash.h"
#include "dataset/item.h"

#include <QDateTime>

#include <memory>
#include <stop_token>

namespace kindred {

/// What a file with many pictures holds: a clip's frames, or a stack's pages.
struct Container {
    struct Entry {
        /// As in `Fragment`.
        qint64 number = 0;
        /// A frame's JPEG in `cacheFile`, or the start of a page's directory in the stack.
        qint64 offset = 0;
        qint64 size = 0;
        /// A page of one flat value or of pure noise, which no pool lists.
        bool blank = false;
    };

    /// In the order of their numbers.
    QList<Entry> entries{};
    /// Why it cannot be read, without its name. It then has no entries.
    QString problem{};
    /// Of the whole file.
    ContentHash hash{};
    /// Of a clip. The time is on the camera's own clock, given as UTC, and may be null.
    QDateTime started{};
    double frameRate = 0;
    QString cacheFile{};

    /// That page, or the frame that stands for that time. Null if there is none.
    const Entry* entryFor(const Fragment& fragment) const;
};

/// Goes through the file once, and keeps what it finds in the cache. It is null for a file that is
/// neither a video nor a TIFF with several pages. Blocks, and is safe on any thread.
Result<std::shared_ptr<const Container>> openContainer(const QString& file,
                                                       const std::stop_token& stop = {});

/// The images that a path stands for: all frames or pages of a container, and the frame that stands
/// for a time. Any other file stands for itself, and so does one that cannot be read. It is empty
/// for a frame or a page that is not there. Blocks.
QStringList pathsAt(const QString& path, const std::stop_token& stop = {});

inline Items itemsAt(const QString& path, const std::stop_token& stop = {})
{
    return ItemId::ofEach(pathsAt(path, stop));
}

} // namespace kindred
