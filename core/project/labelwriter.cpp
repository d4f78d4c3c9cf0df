#include "project/labelwriter.h"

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

Marks withChanges(Marks marks, const Marks& changes)
{
    marks.insert(changes);
    marks.removeIf([](Marks::iterator mark) { return mark->label == Label::None; });
    return marks;
}

Result<bool> storeLabels(Project& project, TaskId taskId, const Marks& changes, FileHashes& hashes)
{
    QList<LabelChange> rows;
    for (const auto& [item, mark] : changes.asKeyValueRange()) {
        rows << LabelChange{item, mark};
        if (changes.size() <= kMaxFilesRead) {
            rows.last().hash = hashes.findOrRead(item);
        } else if (changes.size() <= kMaxFilesLookedUp) {
            rows.last().hash = hashes.find(item, FileStamp::of(item.path()));
        }
    }
    return project.setLabels(taskId, rows).transform([&] {
        return std::ranges::none_of(rows, &ContentHash::isEmpty, &LabelChange::hash);
    });
}

} // namespace kindred
