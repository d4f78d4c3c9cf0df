#include "images/scanner.h"

#include "base/errors.h"
#include "base/locations.h"
#include "base/words.h"

#include <QCollator>
#include <QDirListing>
#include <QElapsedTimer>
#include <QFileInfo>
#include <QSet>

#include <algorithm>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

constexpr qint64 kBatchMilliseconds = 200;

/// Folders end in a slash, which also sorts them where their files' full paths belong.
QStringList sortedEntries(const QString& folder, const std::stop_token& stop)
{
    QStringList entries;
    for (const auto& entry : QDirListing(folder)) {
        if (stop.stop_requested()) {
            break;
        }
        if (entry.isDir()) {
            if (entry.fileName() != "__MACOSX"_L1) {
                entries << joinPath(folder, entry.fileName()) + u'/';
            }
        } else if (imageSuffixes().contains(entry.suffix().toLower())) {
            entries << joinPath(folder, entry.fileName());
        }
    }
    entries.sort();
    return entries;
}

std::unexpected<Error> notAFolder(const QString& path)
{
    return fail(QFileInfo::exists(path) ? "%1 is a file, not a folder."
                                        : "The folder %1 does not exist.",
                path);
}

} // namespace

QString Scan::warning() const
{
    return unreadableFolders.isEmpty()
               ? QString()
               : u"%1 could not be read, starting with %2."_s.arg(
                     countText(unreadableFolders.size(), u"folder"_s), unreadableFolders.first());
}

const QStringList& imageSuffixes()
{
    static const QStringList suffixes =
        u"jpg jpeg jpe jfif png tif tiff webp gif bmp heic heif avif jxl jp2 pbm pgm ppm pnm"_s
            .split(u' ');
    return suffixes;
}

bool hasImageSuffix(QStringView path)
{
    const qsizetype dot = path.lastIndexOf(u'.');
    return dot >= 0 && imageSuffixes().contains(path.sliced(dot + 1), Qt::CaseInsensitive);
}

QStringList subfoldersOf(const QString& root)
{
    QStringList names = QDir(root).entryList(QDir::Dirs | QDir::NoDotAndDotDot);
    names.removeAll(u"__MACOSX"_s);
    QCollator collator(QLocale::English);
    collator.setNumericMode(true);
    std::ranges::sort(names, collator);
    for (QString& name : names) {
        name = joinPath(root, name);
    }
    return names;
}

Result<Scan> scanFolder(const QString& root, const Job& job,
                        const std::function<void(const QStringList&)>& found, Shard shard)
{
    if (!QFileInfo(root).isDir()) {
        return notAFolder(root);
    }
    Scan scan;
    qsizetype seen = 0;
    qsizetype announced = 0;
    QElapsedTimer sinceBatch;
    const auto announce = [&] {
        if (found && announced < scan.images.size()) {
            found(scan.images.sliced(announced));
        }
        announced = scan.images.size();
        job.report({u"Looking for images:"_s, announced});
        sinceBatch.start();
    };

    QSet<QString> entered;
    QStringList pending{joinPath(root, {})};
    while (!pending.isEmpty() && !job.stop.stop_requested()) {
        const QString path = pending.takeLast();
        if (!path.endsWith(u'/')) {
            if (seen++ % shard.count == shard.index) {
                scan.images << path;
            }
            continue;
        }
        if (announced == 0 || sinceBatch.hasExpired(kBatchMilliseconds)) {
            announce();
        }
        const QFileInfo folder(path);
        const QString real = folder.canonicalFilePath();
        // A link to another part of the same tree adds nothing, and must not take that part's name.
        const bool alias = isInside(real, root) && real != folder.absolutePath();
        if (alias || entered.contains(real)) {
            continue;
        }
        entered << real;
        if (!folder.isReadable()) {
            scan.unreadableFolders << path;
        }
        const QStringList entries = sortedEntries(path, job.stop);
        std::ranges::reverse_copy(entries, std::back_inserter(pending));
    }
    if (job.stop.stop_requested()) {
        return stopped();
    }
    announce();
    if (seen == 0) {
        return fail(scan.unreadableFolders.isEmpty()
                        ? "The folder %1 holds no image files."
                        : "No images were found in %1: permission to read it is missing.",
                    root);
    }
    return scan;
}

} // namespace kindred
