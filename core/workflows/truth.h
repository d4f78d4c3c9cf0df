#pragma once

#include "lists/imagelist.h"

namespace kindred {

/// Known answers, for measuring a run. They are never trained on. Either a file or folders.
struct TruthSource {
    /// A list with the columns path and label.
    QString file{};
    /// Images inside these are positive, and all others negative.
    QStringList folders{};

    QByteArray encode() const;
    static TruthSource decode(const QByteArray& json);
};

Labels truthFromFolders(const QStringList& images, const QStringList& positiveFolders);

} // namespace kindred
