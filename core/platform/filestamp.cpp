#include "platform/filestamp.h"

#include <fcntl.h>
#include <sys/stat.h>

namespace kindred {
namespace {

std::chrono::nanoseconds sinceEpoch(const timespec& time)
{
    return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

FileStamp stampFrom(const struct stat& file)
{
    using namespace std::chrono_literals;
    const auto changed = sinceEpoch(file.st_ctim);
    // Times without a fraction come from a file system that counts in seconds, or in pairs of them.
    const auto tick = file.st_ctim.tv_nsec == 0 ? 2000ms : 20ms;
    return {file.st_size, sinceEpoch(file.st_mtim).count(), changed.count(),
            changed + tick < std::chrono::system_clock::now().time_since_epoch(), file.st_ino};
}

} // namespace

FileStamp FileStamp::of(const QString& path)
{
    struct stat file{};
    return stat(QFile::encodeName(path).constData(), &file) == 0 ? stampFrom(file) : FileStamp();
}

FileStamp FileStamp::of(const QFile& openFile)
{
    struct stat file{};
    return fstat(openFile.handle(), &file) == 0 ? stampFrom(file) : FileStamp();
}

void touchFile(const QString& path)
{
    utimensat(AT_FDCWD, QFile::encodeName(path).constData(), nullptr, 0);
}

} // namespace kindred
