#include "project/labelmatch.h"

#include "base/errors.h"
#include "base/words.h"
#include "platform/paths.h"

#include <QFileInfo>
#include <QMultiHash>
#include <QSet>
#include <Qt>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

using Place = std::pair<int, ItemId>;

Place placeOf(const StoredLabel& label, const ItemId item)
{
    return {std::to_underlying(label.taskId), item};
}

/// Empty for a file that cannot be read.
Result<ContentHashes> hashesOf(const Items& items, FileHashes& hashes, const Job& job)
{
    ContentHashes found;
    for (const ItemId item : items) {
        if (job.stop.stop_requested()) {
            return stopped();
        }
        job.report({u"Checking labeled files"_s, found.size(), items.size()});
        found << hashes.findOrRead(item);
    }
    return found;
}

/// `now` is the hash of what lies under the label's own name. Null if there is no such place.
ItemId newPlaceOf(const StoredLabel& label, const ContentHash& now, const QStringList& roots,
                  const ContentLookup& lookup)
{
    if (label.orphan && now == label.hash) {
        return label.item;
    }
    const bool gone =
        now.isEmpty() && isInsideAny(label.item, roots) && !QFileInfo::exists(label.item.file());
    // An audit knows its images by their old paths.
    if (!(label.orphan || gone) || label.mark.origin == Origin::Audit || label.hash.isEmpty() ||
        !lookup) {
        return {};
    }
    const Items same = lookup(label.hash);
    return same.size() == 1 ? same.first() : ItemId();
}

} // namespace

ContentLookup lookupIn(const QStringList& roots, FileHashes& hashes, const Job& job)
{
    const auto known = std::make_shared<std::optional<QMultiHash<ContentHash, ItemId>>>();
    return [=, &hashes, &job](const ContentHash& hash) {
        if (*known) {
            return (*known)->values(hash);
        }
        known->emplace();
        for (const QString& root : roots) {
            // A folder that cannot be scanned has no picture to offer.
            const Items items = scanFolder(root, job).value_or(Scan()).images;
            const ContentHashes found = hashesOf(items, hashes, job).value_or(ContentHashes());
            for (qsizetype i = 0; i < found.size(); ++i) {
                (*known)->insert(found[i], items[i]);
            }
        }
        return (*known)->values(hash);
    };
}

Marks MatchedLabels::marksOf(TaskId taskId) const
{
    Marks marks;
    for (const StoredLabel& label : all) {
        if (label.taskId == taskId && !label.orphan) {
            marks.insert(label.item, label.mark);
        }
    }
    return marks;
}

QList<StoredLabel> MatchedLabels::orphans() const
{
    QList<StoredLabel> found;
    std::ranges::copy_if(all, std::back_inserter(found), &StoredLabel::orphan);
    std::ranges::sort(found, {}, &StoredLabel::item);
    return found;
}

QString MatchedLabels::warningFor(TaskId taskId) const
{
    QList<StoredLabel> own = orphans();
    own.removeIf([&](const StoredLabel& label) { return label.taskId != taskId; });
    return own.isEmpty()
               ? QString()
               : u"Another picture has taken the name of %1, such as %2. Each such label is kept aside, and counts again once its own picture is back in the pool."_s
                     .arg(countText(own.size(), u"labeled image"_s), own.first().item.path());
}

Result<LabelsToMatch> readLabelsToMatch(const Project& project)
{
    TRY_ASSIGN(const QStringList& roots, project.folders());
    return project.storedLabels().transform(
        [&](const QList<StoredLabel>& labels) { return LabelsToMatch{labels, roots}; });
}

Result<MatchedLabels> matchLabels(const LabelsToMatch& stored, FileHashes& hashes,
                                  const ContentLookup& lookup, const Job& job)
{
    Items items;
    std::ranges::transform(stored.labels, std::back_inserter(items), &StoredLabel::item);
    if (!items.isEmpty()) {
        hashes.refresh();
    }
    TRY_ASSIGN(const auto now, hashesOf(items, hashes, job));
    QStringList present = stored.roots;
    present.removeIf([](const QString& root) { return !QFileInfo(root).isDir(); });
    MatchedLabels matched{stored.labels, {}};
    QSet<Place> taken;
    for (qsizetype i = 0; i < now.size(); ++i) {
        StoredLabel& label = matched.all[i];
        label.hash = label.hash.isEmpty() ? now.at(i) : label.hash;
        label.orphan = label.orphan || (!now.at(i).isEmpty() && now.at(i) != label.hash);
        if (!label.orphan) {
            taken << placeOf(label, label.item);
        }
    }
    for (qsizetype i = 0; i < now.size(); ++i) {
        StoredLabel& label = matched.all[i];
        if (const ItemId item = newPlaceOf(label, now.at(i), present, lookup);
            !item.isNull() && !taken.contains(placeOf(label, item))) {
            taken << placeOf(label, item);
            label.item = item;
            label.orphan = false;
        }
        if (const StoredLabel& old = stored.labels[i];
            label.item != old.item || label.hash != old.hash || label.orphan != old.orphan) {
            matched.amended << label;
        }
    }
    return job.stop.stop_requested() ? stopped() : Result<MatchedLabels>(matched);
}

} // namespace kindred
