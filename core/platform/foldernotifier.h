#pragma once

#include <QHash>
#include <QStringList>

#include <chrono>

namespace kindred {

/// Hears from the kernel of what comes into some folders.
class FolderNotifier {
public:
    struct Notices {
        /// Whatever was made, written or moved in.
        QStringList paths{};
        /// Whether there were more than the kernel keeps.
        bool incomplete = false;
    };

    FolderNotifier();
    FolderNotifier(const FolderNotifier&) = delete;
    FolderNotifier& operator=(const FolderNotifier&) = delete;
    ~FolderNotifier();

    /// Without its subfolders. False if changes may go unheard, as on a network disk or past the
    /// system's limit.
    bool add(const QString& folder);
    /// Returns as soon as there are any.
    Notices wait(std::chrono::milliseconds longest);

private:
    int m_handle;
    QHash<int, QString> m_folders;
};

/// Whether a process here has the file open to write it. The kernel tells only the file's owner.
bool isOpenForWriting(const QString& path);

} // namespace kindred
