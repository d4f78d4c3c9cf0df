#include "project/labelwriter.h"

#include "compute/try.h"
#include "results/auditsample.h"

namespace kindred {
namespace {

constexpr qsizetype kMaxFilesRead = 4;
constexpr qsizetype kMaxFilesLookedUp = 1000;

} // namespace

ListEffect effectOfList(const Marks& present, const Marks& listed)
{
    ListEffect effect;
    for (const auto& [item, mark] : listed.asKeyValueRange()) {
        const Mark old = present.value(item);
        // A reference is usually a whole folder, which says less of an image than any label does.
        const bool yields = old.label == Label::None ||
                            (old.origin == Origin::Import && mark.label != Label::Reference);
        if (old.label != mark.label) {
            (yields ? effect.changes : effect.conflicts).insert(item, mark);
        } else if (!mark.boxes.isEmpty() && mark.boxes != old.boxes) {
            (yields || old.boxes.isEmpty() ? effect.changes : effect.conflicts)
                .insert(item, {old.label, old.origin, mark.boxes});
        }
    }
    return effect;
}

Marks claimedByAudit(Marks changes, const QSet<ItemId>& drawn)
{
    for (const auto& [item, mark] : changes.asKeyValueRange()) {
        if (drawn.contains(item)) {
            mark.origin = Origin::Audit;
        } else if (mark.origin == Origin::Audit) {
            mark.origin = Origin::Review;
        }
    }
    return changes;
}

Result<QSet<ItemId>> drawnByAudit(const Project& project, TaskId taskId)
{
    const auto audit = project.audit(taskId);
    if (!audit || !*audit) {
        return audit.transform([](const auto&) { return QSet<ItemId>(); });
    }
    TRY_ASSIGN(const Run& run, project.run((*audit)->run));
    const Items checks = AuditSample::of((*audit)->plan, run.images).checks;
    return QSet<ItemId>(checks.begin(), checks.end());
}

Result<bool> storeLabels(Project& project, const QMap<TaskId, Marks>& changes, FileHashes& hashes)
{
    QHash<ItemId, ContentHash> hashOf;
    for (const Marks& marks : changes) {
        for (const ItemId item : marks.keys()) {
            hashOf.insert(item, {});
        }
    }
    for (const auto& [item, hash] : hashOf.asKeyValueRange()) {
        if (hashOf.size() <= kMaxFilesRead) {
            hash = hashes.findOrRead(item);
        } else if (hashOf.size() <= kMaxFilesLookedUp) {
            hash = hashes.find(item, FileStamp::of(item.file()));
        }
    }
    QMap<TaskId, QList<LabelChange>> rows;
    for (const auto& [taskId, marks] : changes.asKeyValueRange()) {
        QList<LabelChange>& ofTask = rows[taskId];
        for (const auto& [item, mark] : marks.asKeyValueRange()) {
            ofTask << LabelChange{item, mark, hashOf[item]};
        }
    }
    TRY(project.setLabels(rows));
    return std::ranges::none_of(hashOf, &ContentHash::isEmpty);
}

} // namespace kindred
