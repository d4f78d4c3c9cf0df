#pragma once

#include "compute/result.h"
#include "jobs/job.h"

#include <QStringList>

namespace kindred {

/// What a folder holds. Paths are absolute.
struct Scan {
    /// In sorted order.
    QStringList images;
    QStringList unreadableFolders;

    /// About the unreadable folders. Empty if there are none.
    QString warning() const;
};

/// File name endings, in lower case, that count as images.
const QStringList& imageSuffixes();
bool hasImageSuffix(QStringView path);

/// The folders directly inside `root`, in the order that people count: 9 before 10.
QStringList subfoldersOf(const QString& root);

/// The files whose place in sorted order leaves `index` when it is divided by `count`.
struct Shard {
    int index = 0;
    int count = 1;
};

/// Lists the image files under `root`, which is a `normalPath`. Hidden files and folders are passed
/// over, and a linked folder is entered once. `found` gets the images in batches as they appear.
/// Fails if the folder is missing or holds no image.
Result<Scan> scanFolder(const QString& root, const Job& job,
                        const std::function<void(const QStringList&)>& found = {},
                        Shard shard = {});

} // namespace kindred
