#include "watch/inbox.h"

#include "base/errors.h"
#include "base/translation.h"
#include "dataset/containers/stacks.h"
#include "dataset/scanner.h"
#include "pipeline/grouping.h"
#include "platform/folders.h"

#include <QElapsedTimer>
#include <QFileInfo>

#include <ranges>

namespace kindred {
namespace {

using namespace std::chrono_literals;

/// A file must have stayed the same for so long. One that is half written can be a sound clip or
/// stack.
constexpr auto kQuietImage = 1s;
constexpr auto kQuietContainer = 10s;
constexpr auto kQuietUnreadable = 60s;
constexpr auto kIdleWait = 200ms;
/// Where the kernel cannot tell, the folder is listed again after this, or ten times as long as
/// that took.
constexpr auto kMinSweepPause = 2s;
constexpr int kSweepPauseFactor = 10;
/// Files that follow each other faster than this were copied together, and go by their names.
constexpr std::chrono::nanoseconds kCopiedTogether = 100ms;
constexpr qsizetype kFilesInStep = 64;
constexpr qsizetype kFilesLookedUp = 2000;

qint64 nanosecondsNow()
{
    return std::chrono::nanoseconds(std::chrono::system_clock::now().time_since_epoch()).count();
}

bool holdsManyImages(const QString& file)
{
    return hasVideoSuffix(file) ||
           (hasTiffSuffix(file) && QFileInfo(file).isFile() && hasSeveralPages(file));
}

void sortByArrival(QList<ArrivedFile>& files)
{
    const auto timeOf = [](const ArrivedFile& file) { return file.stamp.modified; };
    std::ranges::sort(files, {}, timeOf);
    QList<ArrivedFile> sorted;
    for (const auto together :
         files | std::views::chunk_by([&](const ArrivedFile& a, const ArrivedFile& b) {
             return timeOf(b) - timeOf(a) < kCopiedTogether.count();
         })) {
        QMultiMap<QString, ArrivedFile> byName;
        for (const ArrivedFile& file : together) {
            byName.insert(naturalSortKey(kSeparator + file.path), file);
        }
        sorted << byName.values();
    }
    files = std::move(sorted);
}

} // namespace

Inbox::Inbox(WatchLedger ledger, const Watch& watch, bool follows)
    : m_ledger(std::move(ledger)), m_watch(watch.id), m_root(watch.folder), m_follows(follows)
{
}

Result<> Inbox::look(bool idle, const Job& job)
{
    const FolderNotifier::Notices notices = m_notifier.wait(idle ? kIdleWait : 0ms);
    // The folder may have been replaced, or its disk plugged in again.
    const bool replaced = m_follows && FileStamp::of(m_root).inode != m_rootInode;
    return notices.incomplete || replaced || (!m_hearsAll && m_nextSweep.hasExpired())
               ? sweep(job)
               : gather(notices.paths, job);
}

Result<> Inbox::sweep(const Job& job)
{
    QElapsedTimer clock;
    clock.start();
    m_rootInode = FileStamp::of(m_root).inode;
    m_hearsAll = true;
    if (!QFileInfo(m_root).isDir()) {
        job.tell(kindred::tr("%1 is gone. The watch goes on when it is back.").arg(m_root));
    }
    TRY(gather({m_root}, job));
    m_nextSweep = QDeadlineTimer(std::max<std::chrono::nanoseconds>(
        kMinSweepPause, kSweepPauseFactor * clock.durationElapsed()));
    return {};
}

bool Inbox::enters(const QString& folder, QSet<QString>& linked)
{
    if (const QFileInfo info(folder); info.isSymLink()) {
        const QString real = info.canonicalFilePath();
        if (real == m_root || isInside(real, m_root) || isInside(m_root, real) ||
            linked.contains(real)) {
            return false;
        }
        linked << real;
    }
    // Notices begin before the listing, so that no file falls between the two.
    if (m_follows && !m_notifier.add(folder)) {
        m_hearsAll = false;
    }
    return true;
}

Result<> Inbox::addFiles(const QStringList& paths, QList<ArrivedFile>& fresh) const
{
    QList<ArrivedFile> files;
    for (const QString& path : paths) {
        if (const QString within = pathWithin(path, m_root); !m_paths.contains(within)) {
            files << ArrivedFile{within, FileStamp::of(path)};
        }
    }
    TRY_ASSIGN(const QList<ArrivedFile> unrecorded,
               files.isEmpty() ? files : m_ledger.unrecordedAmong(m_watch, files));
    fresh << unrecorded;
    return {};
}

void Inbox::complain(const QString& path, const Result<>& outcome, const Job& job)
{
    if (!outcome && !m_complainedOf.contains(path)) {
        m_complainedOf << path;
        job.tell(kindred::tr("%1 cannot be watched: %2.").arg(path, messageOf(outcome.error())));
    }
}

void Inbox::enqueue(QList<ArrivedFile> fresh)
{
    sortByArrival(fresh);
    for (const ArrivedFile& file : std::as_const(fresh)) {
        if (!m_paths.contains(file.path)) {
            m_paths << file.path;
            // Another machine's clock may be ahead.
            m_waiting.push_back({file, std::min(file.stamp.changed, nanosecondsNow())});
        }
    }
}

Result<> Inbox::gather(QStringList paths, const Job& job)
{
    QList<ArrivedFile> fresh;
    QStringList files;
    QSet<QString> linked;
    Result<> added;
    const auto takeEntry = [&](const QString& folder, const FolderEntry& entry) {
        const QString name = QString::fromUtf8(entry.name);
        const bool isFile = entry.kind == FolderEntry::Kind::File;
        if (!isLitter(name) && (!isFile || hasImageOrVideoSuffix(name))) {
            (isFile && entry.name.isValidUtf8() ? files : paths) << joinPath(folder, name);
        }
        added = files.size() < kFilesLookedUp ? added : addFiles(std::exchange(files, {}), fresh);
        return added && !job.stop.stop_requested();
    };
    paths.removeDuplicates();
    paths.removeIf([this](const QString& path) {
        return path != m_root && isLitter(fileNameOf(path).toString());
    });
    while (!paths.isEmpty() && added && !job.stop.stop_requested()) {
        const QString path = paths.takeLast();
        if (path.contains(QChar::ReplacementCharacter) && !QFileInfo::exists(path)) {
            complain(
                path,
                failure("its name is not UTF-8; rename it, or mount its disk with UTF-8 names"),
                job);
        } else if (!QFileInfo(path).isDir()) {
            files << QStringList(hasImageOrVideoSuffix(path) ? 1 : 0, path);
        } else if (enters(path, linked)) {
            complain(path, listFolder(path, std::bind_front(takeEntry, path)), job);
        }
    }
    TRY(added);
    TRY(addFiles(files, fresh));
    enqueue(std::move(fresh));
    return job.stop.stop_requested() ? stopped() : Result<>();
}

bool Inbox::isReady(Waiting& waiting, const FileStamp& stamp) const
{
    if (!isSameState(stamp, waiting.file.stamp)) {
        waiting = {{waiting.file.path, stamp}, nanosecondsNow(), true};
    }
    const QString path = joinPath(m_root, waiting.file.path);
    const std::chrono::nanoseconds quiet(nanosecondsNow() - waiting.changed);
    if (quiet < (waiting.unreadable ? kQuietUnreadable : kQuietImage) ||
        (quiet < kQuietContainer && holdsManyImages(path))) {
        return false;
    }
    const bool open = QFileInfo(path).isFile() && isOpenForWriting(path);
    waiting.restless = waiting.restless || open;
    return !open;
}

std::list<Inbox::Waiting>::iterator Inbox::drop(std::list<Waiting>::iterator waiting)
{
    m_paths.remove(waiting->file.path);
    return m_waiting.erase(waiting);
}

Result<QList<ArrivedFile>> Inbox::ready()
{
    QList<ArrivedFile> files;
    for (auto next = m_waiting.begin(); next != m_waiting.end() && files.size() < kFilesInStep;) {
        const QString path = joinPath(m_root, next->file.path);
        const FileStamp stamp = FileStamp::of(path);
        if (stamp.changed != 0 && !isReady(*next, stamp)) {
            ++next;
            continue;
        }
        TRY_ASSIGN(const QList<ArrivedFile> unrecorded,
                   m_ledger.unrecordedAmong(m_watch, {next->file}));
        if (stamp.changed == 0 || unrecorded.isEmpty()) {
            next = drop(next);
        } else if (holdsManyImages(path)) {
            return files.isEmpty() ? unrecorded : files;
        } else {
            files << next++->file;
        }
    }
    if (m_waiting.empty()) {
        m_paths.squeeze();
    }
    return files;
}

bool Inbox::holdBack(const ArrivedFile& file)
{
    Waiting& waiting =
        *std::ranges::find(m_waiting, file.path, [](const Waiting& one) { return one.file.path; });
    waiting.unreadable =
        std::chrono::nanoseconds(nanosecondsNow() - waiting.changed) < kQuietUnreadable;
    return waiting.unreadable;
}

bool Inbox::expectsMore() const
{
    return std::ranges::any_of(
        m_waiting, [](const Waiting& waiting) { return !waiting.restless && !waiting.unreadable; });
}

} // namespace kindred
