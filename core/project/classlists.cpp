#include "project/classlists.h"

#include "base/errors.h"
#include "base/words.h"
#include "compute/try.h"
#include "dataset/lists/csv.h"
#include "dataset/lists/imagelist.h"
#include "dataset/scanner.h"
#include "project/tasknames.h"

#include <QFileInfo>
#include <QSet>

#include <ranges>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

constexpr auto kNegation = "not "_L1;

/// What one row, or a file's folder, says of an image.
struct ClassEntry {
    ItemId item;
    QString name;
    Origin origin = Origin::Import;
};

/// Tells classes apart until they have a task of their own.
TaskId provisionalTask(qsizetype place)
{
    return static_cast<TaskId>(std::to_underlying(TaskId::Sort) + 1 + place);
}

bool meansNone(const QString& name)
{
    return QStringList{kNoClass, u"none of these"_s}.contains(name, Qt::CaseInsensitive);
}

Result<> addListEntries(const QString& file, const QStringList& roots, QList<ClassEntry>& entries,
                        QStringList& warnings)
{
    TRY_ASSIGN(const ImageList list, readImageList(file, roots, ListUse::Classes));
    const Marks marks = list.marks();
    for (const auto& [item, cell] : list.classCells) {
        for (const QString& name : fromCsvText(cell).split(u';')) {
            entries << ClassEntry{item, name, marks[item].origin};
        }
    }
    warnings << list.warning;
    return {};
}

Result<> addFolderEntries(const QString& folder, const Job& job, QList<ClassEntry>& entries,
                          QStringList& warnings)
{
    TRY_ASSIGN(const Scan scan, scanFolder(folder, job));
    qint64 loose = 0;
    for (const ItemId item : scan.images) {
        if (const QString name = topFolderOf(pathWithin(item, folder)); name == "."_L1) {
            ++loose;
        } else {
            entries << ClassEntry{item, name};
        }
    }
    if (loose == scan.images.size()) {
        return fail(
            "%1 has no class folders. Put each class's examples in a subfolder with its name.",
            folder);
    }
    warnings << scan.passedOver.warning();
    if (loose > 0) {
        warnings << u"Left out, for lying in no class folder of %1: %2."_s.arg(
            folder, countText(loose, u"image"_s));
    }
    return {};
}

/// `names`, and then the others in the order in which they first come. "not fox" is no class where
/// "fox" is one.
Result<QStringList> classNamesIn(const QList<ClassEntry>& entries, QStringList names)
{
    QSet<QString> folded;
    for (const QString& name : std::as_const(names)) {
        folded << name.toCaseFolded();
    }
    for (const ClassEntry& entry : entries) {
        folded << entry.name.toCaseFolded();
    }
    for (const ClassEntry& entry : entries) {
        const bool negates = entry.name.startsWith(kNegation, Qt::CaseInsensitive) &&
                             folded.contains(entry.name.sliced(kNegation.size()).toCaseFolded());
        if (!negates && !meansNone(entry.name) &&
            !names.contains(entry.name, Qt::CaseInsensitive)) {
            names << entry.name;
        }
        if (names.size() > kMaxClasses) {
            return fail("The labels name over %1 classes, such as \"%2\". That is the limit.",
                        QString::number(kMaxClasses), entry.name.left(kMaxNameLength));
        }
        if (entry.name.size() > kMaxNameLength) {
            return fail("The class of %1 has a name of over %2 characters.", entry.item.path(),
                        QString::number(kMaxNameLength));
        }
    }
    return names;
}

Result<> addEntry(const ClassEntry& entry, const QStringList& names, SortLabels& labels)
{
    const qsizetype picked = names.indexOf(entry.name, 0, Qt::CaseInsensitive);
    const Label label = picked < 0 ? Label::Negative : Label::Positive;
    for (ClassLabels& one : labels.classes) {
        const QString meant = picked < 0 ? kNegation + one.name : one.name;
        if (!meansNone(entry.name) && entry.name.compare(meant, Qt::CaseInsensitive) != 0) {
            continue;
        }
        if (one.marks.value(entry.item, {label}).label != label) {
            return fail("The labels say that %1 is \"%2\", and that it is not.", entry.item.path(),
                        one.name);
        }
        one.marks.insert(entry.item, {label, entry.origin});
    }
    if (const QStringList own = labels.picksOf(entry.item); own.size() > 1 && !labels.overlap) {
        return fail("The labels give %1 both the class \"%2\" and \"%3\". Correct that, or let "
                    "classes overlap (--overlap).",
                    entry.item.path(), own[0], own[1]);
    }
    return {};
}

/// What must change for `item` to have the labels of `listed`.
QMap<TaskId, Mark> changesFor(ItemId item, const SortLabels& present, const SortLabels& listed,
                              const QList<qsizetype>& listedAs)
{
    const bool excludes = !present.overlap && listed.overallLabel(item) == Label::Positive;
    QMap<TaskId, Mark> changes;
    for (const auto& [one, index] : std::views::zip(present.classes, listedAs)) {
        const Label old = one.marks.value(item).label;
        Mark mark = index < 0 ? Mark() : listed.classes[index].marks.value(item);
        if (mark.label == Label::None && excludes && old == Label::Positive) {
            mark = {Label::Negative, Origin::Import};
        }
        if (mark.label != Label::None && mark.label != old) {
            changes[one.taskId] = mark;
        }
    }
    return changes;
}

} // namespace

QHash<ItemId, QStringList> ClassList::classesOfImages() const
{
    QHash<ItemId, QStringList> classes;
    for (const ItemId item : labels.overallMarks().keys()) {
        classes.insert(item, labels.picksOf(item));
    }
    return classes;
}

Result<ClassList> readClassLists(const QStringList& sources, const QStringList& roots,
                                 const KnownClasses& known, const Job& job)
{
    ClassList list{{.overlap = known.overlap}};
    QList<ClassEntry> entries;
    for (const QString& source : sources) {
        TRY(QFileInfo(source).isDir()
                ? addFolderEntries(normalPath(source), job, entries, list.warnings)
                : addListEntries(normalPath(source), roots, entries, list.warnings));
    }
    for (ClassEntry& entry : entries) {
        entry.name = entry.name.simplified().normalized(QString::NormalizationForm_C);
    }
    entries.removeIf([](const ClassEntry& entry) { return entry.name.isEmpty(); });
    TRY_ASSIGN(const QStringList names, classNamesIn(entries, known.names));
    TRY_ASSIGN(list.labels, withClasses(list.labels, names, nullptr));
    for (const ClassEntry& entry : std::as_const(entries)) {
        TRY(addEntry(entry, names, list.labels));
    }
    list.warnings.removeAll(QString());
    return list;
}

Result<SortLabels> withClasses(SortLabels labels, const QStringList& names, const Project* project)
{
    for (const QString& name : names) {
        if (labels.indexOf(name) >= 0) {
            continue;
        }
        TRY(checkClassName(name));
        ClassLabels added{provisionalTask(labels.classes.size()), name};
        TRY_ASSIGN(const auto known,
                   project == nullptr ? std::nullopt : findTask(*project, Task::Find, name));
        if (known) {
            added.taskId = *known;
            TRY_ASSIGN(added.marks, project->labels(*known));
        }
        labels.classes << added;
    }
    return labels.classes.size() > kMaxClasses
               ? misuse("Sort takes at most %1 classes.", QString::number(kMaxClasses))
               : Result<SortLabels>(labels);
}

Result<SortLabels> storeClasses(Project& project, SortLabels labels)
{
    for (ClassLabels& one : labels.classes) {
        if (one.taskId > TaskId::Sort) {
            TRY_ASSIGN(one.taskId, project.addTask(Task::Find, one.name));
        }
    }
    TRY(project.setSortClasses(labels));
    return project.sortLabels();
}

ClassListEffect effectOfList(const SortLabels& present, const SortLabels& listed)
{
    QList<qsizetype> listedAs;
    for (const ClassLabels& one : present.classes) {
        listedAs << listed.indexOf(one.name);
    }
    ClassListEffect effect;
    for (const ItemId item : listed.items()) {
        const QMap<TaskId, Mark> changes = changesFor(item, present, listed, listedAs);
        const bool conflicts = std::ranges::any_of(changes.keys(), [&](TaskId taskId) {
            const Mark old = present.classes[present.indexOf(taskId)].marks.value(item);
            return old.label != Label::None && old.origin != Origin::Import;
        });
        for (const auto& [taskId, mark] : changes.asKeyValueRange()) {
            (conflicts ? effect.conflicts : effect.changes)[taskId].insert(item, mark);
        }
        if (conflicts) {
            effect.conflicting << item;
        }
    }
    return effect;
}

} // namespace kindred
