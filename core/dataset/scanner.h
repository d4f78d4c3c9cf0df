#pragma once

#include "base/job.h"
#include "compute/result.h"
#include "dataset/filesample.h"

#include <QMap>
#include <QStringList>

#include <chrono>

namespace kindred {

/// What a folder holds besides images.
struct PassedOver {
    /// Their frames are among the images.
    qint64 videos = 0;
    qint64 others = 0;
    /// Why each of these could not be looked into: folders, dead links, pipes.
    QMap<QString, QString> unreadable{};

    /// "Not images: 1 other file." Empty if there are none.
    QString text() const;
    /// About the unreadable. Empty if there are none.
    QString warning() const;
    PassedOver& operator+=(const PassedOver& more);
    bool operator==(const PassedOver&) const = default;
};

/// What a folder holds.
struct Scan {
    /// In the order of their paths.
    Items images{};
    PassedOver passedOver{};
    std::chrono::system_clock::time_point started = std::chrono::system_clock::now();
    /// Of the images of every shard. Empty unless there are several.
    FileSample ofAllShards{};
};

/// File name endings, in lower case, that count as images.
const QStringList& imageSuffixes();
bool hasImageSuffix(QStringView path);
bool hasImageOrVideoSuffix(QStringView path);

/// The folders directly inside `root`, in the order that people count: 9 before 10.
QStringList subfoldersOf(const QString& root);

/// The files whose place in sorted order leaves `index` when it is divided by `count`.
struct Shard {
    int index = 0;
    int count = 1;
    /// The limit on its images.
    qsizetype most = 5'000'000;
};

/// Lists the image files under `root`, which is a `normalPath`: those with an image's ending, and
/// those that turn out to be images without. A video gives its frames, and a stack its pages.
/// Hidden files and what operating systems leave behind
/// are ignored, and a linked folder is entered once. `found` gets the images in batches as they
/// appear. Fails if the folder is missing, or holds no image or too many.
Result<Scan> scanFolder(const QString& root, const Job& job,
                        const std::function<void(const Items&)>& found = {}, Shard shard = {});

/// Whether a file or folder with this name is hidden, or the system's own, or an XMP sidecar.
bool isLitter(const QString& name);

} // namespace kindred
