#include "platform/filelock.h"

#include "base/errors.h"

#include <QFile>

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

namespace kindred {

FileLock::~FileLock()
{
    if (m_handle >= 0) {
        QFile::remove(m_path);
        close(m_handle);
    }
}

Result<bool> FileLock::tryToTake()
{
    const int handle =
        open(QFile::encodeName(m_path).constData(), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (handle < 0) {
        return fail("Cannot write %1: %2.", m_path, qt_error_string());
    }
    // A file system without locks lets everyone in, and the last holder may just have removed the
    // file.
    struct stat file{};
    if ((flock(handle, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) ||
        fstat(handle, &file) != 0 || file.st_nlink == 0) {
        close(handle);
        return false;
    }
    m_handle = handle;
    return true;
}

} // namespace kindred
