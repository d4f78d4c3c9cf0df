#pragma once

#include "compute/result.h"

#include <QByteArrayView>
#include <QString>

#include <functional>

namespace kindred {

struct FolderEntry {
    enum class Kind : std::uint8_t { File, Folder, Other };

    /// As the file system has it, which need not be UTF-8.
    QByteArrayView name;
    /// A link is `Other`, and so is everything on a file system that does not say.
    Kind kind = Kind::Other;
};

/// Hands `take` each entry until it returns false. Qt's listings say nothing of errors, and drop
/// names that are not UTF-8. The error gives the cause without the folder's name.
Result<> listFolder(const QString& folder, const std::function<bool(const FolderEntry&)>& take);

/// Returns once the files of the folder are on its disk.
Result<> flushFolder(const QString& folder);

/// Puts `fresh` in the place of `target`. The old folder ends up as `fresh` or as `aside`.
Result<> swapFolders(const QString& fresh, const QString& target, const QString& aside);

} // namespace kindred
