#include "platform/foldernotifier.h"

#include "platform/paths.h"

#include <QFile>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <linux/magic.h>
#include <poll.h>
#include <sys/inotify.h>
#include <sys/vfs.h>
#include <unistd.h>

namespace kindred {
namespace {

/// On any other kind of disk, another machine may write unheard.
bool isOnLocalDisk(const QByteArray& folder)
{
    constexpr std::uint32_t kZfsMagic = 0x2FC12FC1;
    constexpr std::array<std::uint32_t, 9> kLocal{
        EXT4_SUPER_MAGIC,      XFS_SUPER_MAGIC,   BTRFS_SUPER_MAGIC, F2FS_SUPER_MAGIC, TMPFS_MAGIC,
        OVERLAYFS_SUPER_MAGIC, MSDOS_SUPER_MAGIC, EXFAT_SUPER_MAGIC, kZfsMagic};
    struct statfs disk{};
    return statfs(folder.constData(), &disk) == 0 &&
           std::ranges::contains(kLocal, static_cast<std::uint32_t>(disk.f_type));
}

} // namespace

FolderNotifier::FolderNotifier() : m_handle(inotify_init1(IN_CLOEXEC | IN_NONBLOCK)) {}

FolderNotifier::~FolderNotifier()
{
    if (m_handle >= 0) {
        close(m_handle);
    }
}

bool FolderNotifier::add(const QString& folder)
{
    const QByteArray name = QFile::encodeName(folder);
    const int watch = inotify_add_watch(m_handle, name.constData(),
                                        IN_CREATE | IN_CLOSE_WRITE | IN_MOVED_TO | IN_ONLYDIR);
    if (watch >= 0) {
        m_folders[watch] = folder;
    }
    return watch >= 0 && isOnLocalDisk(name);
}

FolderNotifier::Notices FolderNotifier::wait(std::chrono::milliseconds longest)
{
    pollfd awaited{m_handle, POLLIN, 0};
    QByteArray bytes(poll(&awaited, 1, static_cast<int>(longest.count())) > 0 ? 1 << 18 : 0,
                     Qt::Uninitialized);
    const qsizetype size = bytes.isEmpty() ? 0 : read(m_handle, bytes.data(), bytes.size());
    Notices notices;
    for (qsizetype at = 0; at < size;) {
        inotify_event event{};
        std::memcpy(&event, bytes.constData() + at, sizeof(event));
        at += sizeof(event);
        notices.incomplete = notices.incomplete || (event.mask & IN_Q_OVERFLOW) != 0;
        if ((event.mask & IN_IGNORED) != 0) {
            m_folders.remove(event.wd);
        } else if (event.len > 0 && m_folders.contains(event.wd)) {
            notices.paths << joinPath(m_folders[event.wd],
                                      QFile::decodeName(bytes.constData() + at));
        }
        at += event.len;
    }
    return notices;
}

bool isOpenForWriting(const QString& path)
{
    QFile file(path);
    // A lease to read is refused while there is a writer. One who comes meanwhile causes a signal,
    // which must be one that is ignored.
    return file.open(QIODevice::ReadOnly) && fcntl(file.handle(), F_SETSIG, SIGURG) == 0 &&
           fcntl(file.handle(), F_SETLEASE, F_RDLCK) != 0 && errno == EAGAIN;
}

} // namespace kindred
