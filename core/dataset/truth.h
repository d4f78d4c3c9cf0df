#pragma once

#include "dataset/lists/imagelist.h"

namespace kindred {

/// Known answers, for measuring a run. They are never trained on. Either a file or folders.
struct TruthSource {
    /// A list with the columns path and label.
    QString file{};
    /// Images inside these are positive, and all others negative.
    QStringList folders{};

    /// For these images of the pool, which has the folders `roots`.
    Result<ImageList> read(const Items& images, const QStringList& roots) const;

    QByteArray encode() const;
    static TruthSource decode(const QByteArray& json);
};

Labels truthFromFolders(const Items& images, const QStringList& positiveFolders);

} // namespace kindred
