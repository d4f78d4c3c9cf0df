#include "report/exportfolder.h"

#include "base/errors.h"
#include "dataset/filehashes.h"
#include "platform/filelock.h"
#include "platform/files.h"
#include "platform/folders.h"
#include "platform/paths.h"

#include <QDateTime>
#include <QDir>
#include <QDirListing>
#include <QFileInfo>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QScopeGuard>
#include <QSet>
#include <QTimeZone>
#include <Qt>

#include <filesystem>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

constexpr auto kListFile = ".kindred-export"_L1;
constexpr qint64 kMaxListBytes = 256 << 20;
/// Past these, reading the files would hold up the window, and their times must do.
constexpr qsizetype kMaxHashedFiles = 200;
constexpr qint64 kMaxHashedBytes = 4 << 20;

/// Relative and sorted, without the list itself and what file managers leave behind.
QStringList entriesOf(const QString& folder)
{
    using Flag = QDirListing::IteratorFlag;
    const QStringList passedOver{kListFile, u".DS_Store"_s, u"Thumbs.db"_s};
    QStringList entries;
    for (const auto& entry : QDirListing(folder, Flag::Recursive | Flag::IncludeHidden)) {
        if (!passedOver.contains(entry.fileName())) {
            entries << pathWithin(entry.filePath(), folder);
        }
    }
    entries.sort();
    return entries;
}

/// Empty for a large file, and for anything but a file.
QString hashOf(const QString& path)
{
    const auto bytes =
        QFileInfo(path).isSymLink() ? failure("a link") : readFile(path, kMaxHashedBytes);
    return bytes ? QString::fromLatin1(contentHash(*bytes).toHex()) : QString();
}

QJsonObject listOf(const QString& folder, const QString& kind)
{
    const QStringList entries = entriesOf(folder);
    QJsonObject hashes;
    for (const QString& entry : entries.size() > kMaxHashedFiles ? QStringList() : entries) {
        hashes[entry] = hashOf(joinPath(folder, entry));
    }
    return {{u"kind"_s, kind},
            {u"files"_s, QJsonArray::fromStringList(entries)},
            {u"sha256"_s, hashes}};
}

/// `hash` is the file's in the list, which was the last file to be `written`.
bool wasEdited(const QString& path, const QString& hash, const QDateTime& written)
{
    const QFileInfo file(path);
    return hash.isEmpty()
               ? !file.isSymLink() && file.isFile() && file.lastModified(QTimeZone::UTC) > written
               : hashOf(path) != hash;
}

Result<> checkContents(const QString& folder, const QString& kind)
{
    const QJsonDocument list =
        QJsonDocument::fromJson(readFile(joinPath(folder, kListFile), kMaxListBytes).value_or(""));
    if (list["kind"_L1] != kind) {
        return QDir(folder).isEmpty(QDir::AllEntries | QDir::Hidden | QDir::System |
                                    QDir::NoDotAndDotDot)
                   ? Result<>()
                   : fail("%1 is not an earlier export of this kind, so it is left as it is. Name "
                          "a new or empty folder.",
                          folder);
    }
    const QStringList listed = list["files"_L1].toVariant().toStringList();
    const QSet<QString> own(listed.begin(), listed.end());
    const QJsonObject hashes = list["sha256"_L1].toObject();
    const QDateTime written = QFileInfo(joinPath(folder, kListFile)).lastModified(QTimeZone::UTC);
    for (const QString& entry : entriesOf(folder)) {
        if (!own.contains(entry)) {
            return fail("%1 holds %2, which is no part of the earlier export, so it is left as it "
                        "is. Move that out, or name another folder.",
                        folder, entry);
        }
        if (wasEdited(joinPath(folder, entry), hashes[entry].toString(), written)) {
            return fail(
                "%1 in %2 has changed since it was exported, so the folder is left as it is. "
                "Move that out, or name another folder.",
                entry, folder);
        }
    }
    return {};
}

} // namespace

Result<> checkExportFolder(const QString& target, const QString& kind)
{
    const QFileInfo info(normalPath(QDir::cleanPath(target)));
    if (!info.isDir() && (info.exists() || info.isSymLink())) {
        return fail("%1 is a file, and this export is a folder. Choose another name.", target);
    }
    QFileInfo parent(info.path());
    while (!parent.exists()) {
        parent.setFile(parent.path());
    }
    if (!parent.isDir() || !parent.isWritable()) {
        return fail("Cannot write %1: %2 is not a folder that you may write to.", target,
                    parent.filePath());
    }
    return info.isDir() ? checkContents(info.filePath(), kind) : Result<>();
}

Result<> replaceFolder(const QString& target, const QString& kind,
                       const std::function<Result<>(const QString& folder)>& fill)
{
    const QFileInfo info(normalPath(QDir::cleanPath(target)));
    // One name for each target, so that the next export clears away what a crash has left.
    const QString work = joinPath(info.path(), u".%1.kindred-partial"_s.arg(info.fileName()));
    const QString fresh = joinPath(work, u"new"_s);
    const auto clear = [&] {
        std::error_code ignored;
        std::filesystem::remove_all(work.toStdString(), ignored);
    };
    FileLock lock(work + u".lock"_s);
    TRY(ensureFolder(info.path()));
    if (const auto taken = lock.tryToTake(); !taken || !*taken) {
        return taken ? fail("Another Kindred is writing %1.", target) : passOn(taken);
    }
    clear();
    const auto clearing = qScopeGuard(clear);
    if (auto filled = ensureFolder(fresh).and_then([&] { return fill(fresh); }); !filled) {
        filled.error().message = messageOf(filled.error()).replace(fresh, target).toStdString();
        return filled;
    }
    TRY(writeFile(joinPath(fresh, kListFile), QJsonDocument(listOf(fresh, kind)).toJson()));
    TRY(flushFolder(fresh));
    TRY(checkExportFolder(target, kind));
    return swapFolders(fresh, info.filePath(), joinPath(work, u"old"_s));
}

} // namespace kindred
