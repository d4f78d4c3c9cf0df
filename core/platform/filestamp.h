#pragma once

#include <QFile>
#include <QString>

namespace kindred {

/// What the file system says of a file's state. All are 0 for a file that is missing. Times are in
/// nanoseconds.
struct FileStamp {
    qint64 size = 0;
    qint64 modified = 0;
    qint64 changed = 0;
    /// Whether any later change is sure to show in the times, which go in ticks.
    bool settled = false;
    /// Differs for a file that has taken another's name.
    quint64 inode = 0;

    static FileStamp of(const QString& path);
    static FileStamp of(const QFile& openFile);
};

/// Sets a file's times to now, if it may be written.
void touchFile(const QString& path);

inline bool isSameState(const FileStamp& a, const FileStamp& b)
{
    return a.size == b.size && a.modified == b.modified && a.inode == b.inode;
}

} // namespace kindred
