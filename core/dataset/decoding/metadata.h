#pragma once

#include <QDateTime>
#include <QString>

namespace kindred {

/// What a file's EXIF or XMP says.
struct Metadata {
    /// Make and model.
    QString camera{};
    /// On the camera's own clock, given as UTC. Null if no tag has a date.
    QDateTime taken{};
};

/// All is empty where the file has none, or cannot be read. Safe on any thread.
Metadata readMetadata(const QString& path);

/// The day on which a picture was `taken`, or without that the day on which its file was changed.
QDate dateOf(const QString& path, const QDateTime& taken);

} // namespace kindred
