#include "project/labelwriter.h"

namespace kindred {
namespace {

constexpr qsizetype kMaxFilesRead = 4;
constexpr qsizetype kMaxFilesLookedUp = 1000;

} // namespace

ListEffect effectOfList(const Marks& present, const Marks& listed)
{
    ListEffect effect;
    for (const auto& [path, mark] : listed.asKeyValueRange()) {
        const Mark old = present.value(path);
        // A reference is usually a whole folder, which says less of an image than any label does.
        const bool yields = old.label == Label::None ||
                            (old.origin == Origin::Import && mark.label != Label::Reference);
        if (old.label != mark.label) {
            (yields ? effect.changes : effect.conflicts).insert(path, mark);
        }
    }
    return effect;
}

Marks claimedByAudit(Marks changes, const QSet<QString>& drawn)
{
    for (const auto& [path, mark] : changes.asKeyValueRange()) {
        if (drawn.contains(path)) {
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
    for (const auto& [path, mark] : changes.asKeyValueRange()) {
        rows << LabelChange{path, mark};
        if (changes.size() <= kMaxFilesRead) {
            rows.last().hash = hashes.findOrRead(path);
        } else if (changes.size() <= kMaxFilesLookedUp) {
            rows.last().hash = hashes.find(path, FileStamp::of(path));
        }
    }
    return project.setLabels(taskId, rows).transform([&] {
        return std::ranges::none_of(rows, &QByteArray::isEmpty, &LabelChange::hash);
    });
}

} // namespace kindred
