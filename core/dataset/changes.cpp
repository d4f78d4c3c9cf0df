#include "dataset/changes.h"

#include "base/errors.h"
#include "base/words.h"

#include <Qt>

using namespace Qt::StringLiterals;

namespace kindred {

QString Changes::text() const
{
    QStringList parts;
    for (const auto& [count, word] :
         {std::pair{added, u" added"_s}, {changed, u" changed"_s}, {removed, u" removed"_s}}) {
        if (count > 0) {
            parts << countText(count) + word;
        }
    }
    return parts.join(u", "_s);
}

Changes& Changes::operator+=(const Changes& more)
{
    return *this = {added + more.added, changed + more.changed, removed + more.removed};
}

KnownContent::KnownContent(QStringList paths, std::function<QByteArray(qsizetype)> hashAt,
                           FileHashes& hashes)
    : m_paths(std::move(paths)), m_hashAt(std::move(hashAt)), m_hashes(&hashes)
{
}

bool KnownContent::isUnchanged(const QString& path)
{
    for (qsizetype i = m_indexOf.isEmpty() ? 0 : m_paths.size(); i < m_paths.size(); ++i) {
        m_indexOf.insert(m_paths.at(i), i);
    }
    const qsizetype index = m_indexOf.value(path, -1);
    const QByteArray before = index < 0 ? QByteArray() : m_hashAt(index);
    return !before.isEmpty() && m_hashes->findOrRead(path) == before;
}

Result<FolderState> FolderState::next(const QString& root, KnownContent& known,
                                      const Job& job) const
{
    auto found = scanFolder(root, {job.stop});
    FolderState now =
        found ? FolderState{std::move(*found)} : FolderState{{}, messageOf(found.error())};
    const QStringList& before = scan.images;
    qsizetype old = 0;
    for (const QString& path : std::as_const(now.scan.images)) {
        if (job.stop.stop_requested()) {
            break;
        }
        const auto stamp = FileStamp::of(path);
        now.stamps.push_back(qHashMulti(0, stamp.size, stamp.modified, stamp.changed));
        while (old < before.size() && before[old] < path) {
            ++old;
        }
        if (old == before.size() || before[old] != path) {
            ++now.changes.added;
            continue;
        }
        // Stamps are the surer way, since a file server's clock may differ from this one.
        const std::chrono::sys_time<std::chrono::nanoseconds> touched{
            std::chrono::nanoseconds(stamp.changed)};
        const bool changed =
            stamps.empty() ? touched > scan.started && touched <= std::chrono::system_clock::now()
                           : stamps[old] != now.stamps.back();
        now.changes.changed += changed && !known.isUnchanged(path) ? 1 : 0;
    }
    now.changes.removed = before.size() + now.changes.added - now.scan.images.size();
    if (!now.changes.any()) {
        // Then the paths are held once.
        now.scan.images = before;
    }
    return job.stop.stop_requested() ? stopped() : Result<FolderState>(std::move(now));
}

QString changesDuring(const Scan& scan, const QString& root, KnownContent known, const Job& job)
{
    job.report({u"Checking for changes"_s});
    const Changes changes =
        FolderState{scan}.next(root, known, job).value_or(FolderState()).changes;
    return changes.any()
               ? u"Images in %1 changed during the run: %2. Run again to take that in."_s.arg(
                     root, changes.text())
               : QString();
}

} // namespace kindred
