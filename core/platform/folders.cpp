#include "platform/folders.h"

#include "base/errors.h"

#include <QDir>
#include <QFile>
#include <QFileInfo>
#include <QScopeGuard>

#include <dirent.h>
#include <fcntl.h>
#include <unistd.h>

#include <filesystem>

namespace kindred {

Result<> listFolder(const QString& folder, const std::function<bool(const FolderEntry&)>& take)
{
    using Kind = FolderEntry::Kind;
    const std::unique_ptr<DIR, int (*)(DIR*)> listing(
        opendir(QFile::encodeName(folder).constData()), closedir);
    while (listing) {
        errno = 0;
        // NOLINTNEXTLINE(concurrency-mt-unsafe): no other thread has this listing.
        const dirent* entry = readdir(listing.get());
        if (entry == nullptr) {
            break;
        }
        const Kind unlessFile = entry->d_type == DT_DIR ? Kind::Folder : Kind::Other;
        if (!take({static_cast<const char*>(entry->d_name),
                   entry->d_type == DT_REG ? Kind::File : unlessFile})) {
            return {};
        }
    }
    return errno == 0 ? Result<>() : fail("%1", qt_error_string());
}

Result<> flushFolder(const QString& folder)
{
    const int handle =
        open(QFile::encodeName(folder).constData(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    const auto closing = qScopeGuard([handle] { close(handle); });
    return syncfs(handle) == 0 ? Result<>()
                               : fail("Cannot write %1: %2.", folder, qt_error_string());
}

Result<> swapFolders(const QString& fresh, const QString& target, const QString& aside)
{
    // In one step where the file system can, so that a crash leaves one or the other.
    if (renameat2(AT_FDCWD, QFile::encodeName(fresh).constData(), AT_FDCWD,
                  QFile::encodeName(target).constData(), RENAME_EXCHANGE) == 0) {
        return {};
    }
    namespace fs = std::filesystem;
    std::error_code error;
    const bool replacing = QFileInfo::exists(target);
    if (replacing) {
        fs::rename(target.toStdString(), aside.toStdString(), error);
    }
    if (!error) {
        fs::rename(fresh.toStdString(), target.toStdString(), error);
        if (error && replacing) {
            QDir().rename(aside, target);
        }
    }
    return error ? fail("Cannot write %1: %2.", target, QString::fromStdString(error.message()))
                 : Result<>();
}

} // namespace kindred
