#pragma once

#include <QByteArray>
#include <QHash>
#include <QString>

#include <mutex>

namespace kindred {

/// The SHA-256 of a file's bytes, by which features are cached.
QByteArray contentHash(const QByteArray& bytes);

/// Remembers files' content hashes for as long as their size and times stay the same, so that an
/// open window reads each file once. Safe on any thread.
class FileHashes {
public:
    struct Stamp {
        qint64 size = 0;
        qint64 modified = 0;
        qint64 changed = 0;

        static Stamp of(const QString& path);
        bool operator==(const Stamp&) const = default;
    };

    /// Empty if the file is unknown or has changed.
    QByteArray find(const QString& path, const Stamp& stamp) const;
    /// Without asking whether it has changed.
    QByteArray lastKnown(const QString& path) const;
    void remember(const QString& path, const Stamp& stamp, const QByteArray& hash);

private:
    mutable std::mutex m_mutex;
    QHash<QString, std::pair<Stamp, QByteArray>> m_known;
};

} // namespace kindred
