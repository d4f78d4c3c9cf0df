#include "dataset/scanner.h"

#include "base/errors.h"
#include "base/translation.h"
#include "base/words.h"
#include "compute/device.h"
#include "dataset/containers/container.h"
#include "dataset/decoding/decoder.h"
#include "platform/files.h"
#include "platform/folders.h"
#include "platform/paths.h"

#include <QCollator>
#include <QDir>
#include <QElapsedTimer>
#include <QFileInfo>
#include <QHash>
#include <QLocale>
#include <QSet>
#include <Qt>

#include <algorithm>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

constexpr qint64 kBatchMilliseconds = 200;
constexpr qsizetype kMaxDepth = 100;
/// After so many files with one ending that were no images, the rest are not opened.
constexpr int kMaxMisses = 20;
/// So many videos or TIFFs are looked into side by side.
constexpr qsizetype kContainersAtOnce = 16;

/// These may hold a picture that is not one of the user's, or not yet.
bool isSidecar(const QString& ending)
{
    static const QStringList known = u"bak crdownload lrf lrv ovr part thm tmp"_s.split(u' ');
    return known.contains(ending);
}

class Walker {
public:
    Walker(QString root, const Job& job, Shard shard)
        : m_root(std::move(root)), m_job(&job), m_shard(shard)
    {
    }

    Result<Scan> walk(const std::function<void(const Items&)>& found)
    {
        qsizetype announced = 0;
        QElapsedTimer sinceBatch;
        const auto announce = [&] {
            takeWaiting();
            if (found && announced < m_scan.images.size()) {
                found(m_scan.images.sliced(announced));
            }
            announced = m_scan.images.size();
            m_job->report({kindred::tr("Looking for images:"), announced});
            sinceBatch.start();
        };
        QStringList pending{joinPath(m_root, {})};
        while (!pending.isEmpty() && !m_job->stop.stop_requested() && !isOverLimit()) {
            const QString path = pending.takeLast();
            if (!path.endsWith(kSeparator)) {
                takeFile(path);
                if (m_waitingContainers >= kContainersAtOnce) {
                    sinceBatch.hasExpired(kBatchMilliseconds) ? announce() : takeWaiting();
                }
                continue;
            }
            if (announced == 0 || sinceBatch.hasExpired(kBatchMilliseconds)) {
                announce();
            }
            std::ranges::reverse_copy(sortedEntries(path), std::back_inserter(pending));
        }
        takeWaiting();
        if (m_job->stop.stop_requested()) {
            return stopped();
        }
        TRY(check());
        announce();
        return std::move(m_scan);
    }

private:
    bool isOverLimit() const { return m_listed / m_shard.count > m_shard.most; }

    Result<> check() const
    {
        const PassedOver& rest = m_scan.passedOver;
        if (isOverLimit()) {
            return fail("%1 holds at least %2 images, which is over the limit of %3. Take its "
                        "subfolders one at a time, or embed it in more shards.",
                        m_root, countText(m_listed), countText(m_shard.most * m_shard.count));
        }
        if (m_seen > 0) {
            return {};
        }
        const QString why = rest.unreadable.value(m_root);
        QStringList sentences{kindred::tr("The folder %1 holds no image files.").arg(m_root),
                              rest.text(), rest.warning()};
        sentences.removeAll(QString());
        return why.isEmpty() ? fail("%1", sentences.join(u' '))
                             : fail("The folder %1 cannot be read: %2.", m_root, why);
    }

    void takeFile(const QString& path)
    {
        const bool video = hasVideoSuffix(path);
        if (!video && !hasImageSuffix(path) && !isUnnamedImage(path)) {
            return;
        }
        m_scan.passedOver.videos += video ? 1 : 0;
        if (m_shard.count > 1) {
            m_scan.ofAllShards.add(path);
        }
        if (m_seen++ % m_shard.count == m_shard.index) {
            m_waiting << path;
            m_waitingContainers += video || hasTiffSuffix(path) ? 1 : 0;
        }
    }

    /// Turns the files that wait into items. A clip is decoded for that, unless the cache has it.
    void takeWaiting()
    {
        const QStringList files = std::exchange(m_waiting, {});
        if (std::exchange(m_waitingContainers, 0) == 0) {
            m_scan.images << ItemId::ofEach(files);
            return;
        }
        std::vector<Items> ofFiles(files.size());
        inParallel(files.size(),
                   [&](std::int64_t i) { ofFiles[i] = itemsAt(files[i], m_job->stop); });
        for (const Items& items : ofFiles) {
            m_scan.images << items;
            m_listed += (items.size() - 1) * m_shard.count;
        }
    }

    /// Counts the file if it is not.
    bool isUnnamedImage(const QString& path)
    {
        const QStringView name = fileNameOf(path);
        const QString ending = name.contains(u'.')
                                   ? name.sliced(name.lastIndexOf(u'.') + 1).toString().toLower()
                                   : QString();
        // Closing a project's file would drop this process's locks on it.
        if (name.contains(u".kindred")) {
            return false;
        }

        if (!isSidecar(ending) && !Fragment::of(name).exists() &&
            m_misses.value(ending) < kMaxMisses) {
            if (startsLikeImage(path)) {
                m_misses[ending] = std::numeric_limits<int>::min();
                ++m_listed;
                return true;
            }
            ++m_misses[ending];
        }
        ++m_scan.passedOver.others;
        return false;
    }

    /// False for a folder that is reached by another way, or that holds the root.
    bool isNew(const QString& folder)
    {
        const QFileInfo info(folder);
        const QString real = info.canonicalFilePath();
        // A link to another part of the same tree must not take that part's name.
        const bool alias = isInside(real, m_root) && real != info.absolutePath();
        if (alias || isInside(m_root, real) || m_entered.contains(real)) {
            return false;
        }
        m_entered << real;
        return true;
    }

    /// Folders end in a slash, which also sorts them where their files' full paths belong.
    QStringList sortedEntries(const QString& folder)
    {
        QStringList entries;
        auto& unreadable = m_scan.passedOver.unreadable;
        if (const qsizetype depth = pathWithin(folder, m_root).count(kSeparator);
            depth > kMaxDepth) {
            unreadable[folder.chopped(1)] =
                kindred::tr("it lies %1 folders deep, over the limit of %2")
                    .arg(depth)
                    .arg(kMaxDepth);
            return entries;
        }
        if (!isNew(folder)) {
            return entries;
        }
        const auto listed = listFolder(folder, [&](const FolderEntry& entry) {
            addEntry(folder, entry, entries);
            return !m_job->stop.stop_requested() && !isOverLimit();
        });
        if (!listed) {
            unreadable[folder.chopped(1)] = messageOf(listed.error());
        }
        entries.sort();
        return entries;
    }

    void addEntry(const QString& folder, const FolderEntry& entry, QStringList& entries)
    {
        const bool regular = entry.kind == FolderEntry::Kind::File;
        const QString name = QString::fromUtf8(entry.name);
        if (isLitter(name)) {
            return;
        }
        const QString path = folder + name;
        if (!entry.name.isValidUtf8()) {
            m_scan.passedOver.unreadable[path] =
                kindred::tr("its name is not UTF-8; rename it, or mount its disk with UTF-8 names");
        } else if (entry.kind == FolderEntry::Kind::Folder ||
                   (!regular && QFileInfo(path).isDir())) {
            entries << path + kSeparator;
        } else if (hasImageOrVideoSuffix(name)) {
            // One that is no file is skipped later, and so has a row that says why.
            entries << path;
            ++m_listed;
        } else if (const QString why = regular ? QString() : whyNoFile(path); why.isEmpty()) {
            entries << path;
        } else {
            m_scan.passedOver.unreadable[path] = why;
        }
    }

    QString m_root;
    const Job* m_job;
    Shard m_shard;
    Scan m_scan;
    /// Images of all shards that have been listed, and that have had their turn.
    qsizetype m_listed = 0;
    qsizetype m_seen = 0;
    /// Files of this shard that are not among its images yet.
    QStringList m_waiting;
    qsizetype m_waitingContainers = 0;
    QSet<QString> m_entered;
    QHash<QString, int> m_misses;
};

} // namespace

bool isLitter(const QString& name)
{
    static const QSet<QString> known{
        u"__MACOSX"_s,     u"Thumbs.db"_s,   u"ehthumbs.db"_s,
        u"desktop.ini"_s,  u"Desktop.ini"_s, u"@eaDir"_s,
        u"$RECYCLE.BIN"_s, u"lost+found"_s,  u"System Volume Information"_s};
    return name.startsWith(u'.') || name.endsWith(u".xmp", Qt::CaseInsensitive) ||
           known.contains(name);
}

QString PassedOver::text() const
{
    return others == 0 ? QString()
                       : kindred::tr("Not images: %1.").arg(countText(others, u"other file"_s));
}

QString PassedOver::warning() const
{
    return unreadable.isEmpty()
               ? QString()
               : kindred::tr("Folders, links or files that could not be looked into: %1. The first "
                             "is %2: %3.")
                     .arg(countText(unreadable.size()), unreadable.firstKey(), unreadable.first());
}

PassedOver& PassedOver::operator+=(const PassedOver& more)
{
    videos += more.videos;
    others += more.others;
    unreadable.insert(more.unreadable);
    return *this;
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

bool hasImageOrVideoSuffix(QStringView path)
{
    return hasImageSuffix(path) || hasVideoSuffix(path);
}

QStringList subfoldersOf(const QString& root)
{
    QStringList names = QDir(root).entryList(QDir::Dirs | QDir::NoDotAndDotDot);
    names.removeIf(isLitter);
    QCollator collator(QLocale::English);
    collator.setNumericMode(true);
    std::ranges::sort(names, collator);
    for (QString& name : names) {
        name = joinPath(root, name);
    }
    return names;
}

Result<Scan> scanFolder(const QString& root, const Job& job,
                        const std::function<void(const Items&)>& found, Shard shard)
{
    if (!QFileInfo(root).isDir()) {
        return fail(QFileInfo::exists(root) ? "%1 is a file, not a folder."
                                            : "The folder %1 does not exist.",
                    root);
    }
    return Walker(root, job, shard).walk(found);
}

} // namespace kindred
