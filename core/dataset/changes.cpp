#include "dataset/changes.h"

#include "base/errors.h"
#include "base/translation.h"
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

KnownContent::KnownContent(Items items, std::function<ContentHash(qsizetype)> hashAt,
                           FileHashes& hashes)
    : m_items(std::move(items)), m_hashAt(std::move(hashAt)), m_hashes(&hashes)
{
}

bool KnownContent::isUnchanged(const ItemId item)
{
    for (qsizetype i = m_indexOf.isEmpty() ? 0 : m_items.size(); i < m_items.size(); ++i) {
        m_indexOf.insert(m_items.at(i), i);
    }
    const qsizetype index = m_indexOf.value(item, -1);
    const ContentHash before = index < 0 ? ContentHash() : m_hashAt(index);
    return !before.isEmpty() && m_hashes->findOrRead(item) == before;
}

Result<FolderState> FolderState::next(const QString& root, KnownContent& known,
                                      const Job& job) const
{
    auto found = scanFolder(root, {job.stop});
    FolderState now =
        found ? FolderState{std::move(*found)} : FolderState{{}, messageOf(found.error())};
    const Items& before = scan.images;
    qsizetype old = 0;
    for (const ItemId item : std::as_const(now.scan.images)) {
        if (job.stop.stop_requested()) {
            break;
        }
        const auto stamp = FileStamp::of(item.file());
        now.stamps.push_back(qHashMulti(0, stamp.size, stamp.modified, stamp.changed));
        while (old < before.size() && before[old] != item && before[old] < item) {
            ++old;
        }
        if (old == before.size() || before[old] != item) {
            ++now.changes.added;
            continue;
        }
        // Stamps are the surer way, since a file server's clock may differ from this one.
        const std::chrono::sys_time<std::chrono::nanoseconds> touched{
            std::chrono::nanoseconds(stamp.changed)};
        const bool changed =
            stamps.empty() ? touched > scan.started && touched <= std::chrono::system_clock::now()
                           : stamps[old] != now.stamps.back();
        now.changes.changed += changed && !known.isUnchanged(item) ? 1 : 0;
    }
    now.changes.removed = before.size() + now.changes.added - now.scan.images.size();

    return job.stop.stop_requested() ? stopped() : Result<FolderState>(std::move(now));
}

QString changesDuring(const Scan& scan, const QString& root, KnownContent known, const Job& job)
{
    job.report({kindred::tr("Checking for changes")});
    const Changes changes =
        FolderState{scan}.next(root, known, job).value_or(FolderState()).changes;
    return changes.any()
               ? kindred::tr("Images in %1 changed during the run: %2. Run again to take that in.")
                     .arg(root, changes.text())
               : QString();
}

} // namespace kindred
