#include "results/sortlabels.h"

#include "base/errors.h"

#include <QSet>

namespace kindred {

qsizetype SortLabels::indexOf(TaskId taskId) const
{
    const auto found = std::ranges::find(classes, taskId, &ClassLabels::taskId);
    return found == classes.end() ? -1 : found - classes.begin();
}

qsizetype SortLabels::indexOf(const QString& name) const
{
    return names().indexOf(name, 0, Qt::CaseInsensitive);
}

QStringList SortLabels::names() const
{
    QStringList all;
    std::ranges::transform(classes, std::back_inserter(all), &ClassLabels::name);
    return all;
}

QList<TaskId> SortLabels::tasks() const
{
    QList<TaskId> all;
    std::ranges::transform(classes, std::back_inserter(all), &ClassLabels::taskId);
    return all;
}

Mark SortLabels::markFor(ItemId item, qsizetype k) const
{
    Mark own = classes[k].marks.value(item);
    if (overlap || isAnswer(own.label)) {
        return own;
    }
    for (const ClassLabels& other : classes) {
        if (const Mark mark = other.marks.value(item); mark.label == Label::Positive) {
            return {Label::Negative, mark.origin, own.boxes};
        }
    }
    return own;
}

Marks SortLabels::marksFor(qsizetype k) const
{
    Marks marks = classes[k].marks;
    for (const ClassLabels& other : overlap ? QList<ClassLabels>() : classes) {
        for (const auto& [item, mark] : other.marks.asKeyValueRange()) {
            if (mark.label == Label::Positive && !isAnswer(marks.value(item).label)) {
                marks.insert(item, {Label::Negative, mark.origin, marks.value(item).boxes});
            }
        }
    }
    return marks;
}

QStringList SortLabels::picksOf(ItemId item) const
{
    QStringList picked;
    for (const ClassLabels& one : classes) {
        if (one.marks.value(item).label == Label::Positive) {
            picked << one.name;
        }
    }
    return picked;
}

Label SortLabels::overallLabel(ItemId item) const
{
    Label overall = classes.isEmpty() ? Label::None : Label::Negative;
    for (const ClassLabels& one : classes) {
        const Label label = one.marks.value(item).label;
        if (label == Label::Positive) {
            return label;
        }
        overall = label == Label::Negative ? overall : Label::None;
    }
    return overall;
}

Marks SortLabels::overallMarks() const
{
    Marks overall;
    for (const ClassLabels& one : classes) {
        for (const auto& [item, mark] : one.marks.asKeyValueRange()) {
            if (!overall.contains(item) && mark.label == overallLabel(item)) {
                overall.insert(item, mark);
            }
        }
    }
    return overall;
}

Items SortLabels::items() const
{
    QSet<ItemId> labeled;
    for (const ClassLabels& one : classes) {
        labeled.unite({one.marks.keyBegin(), one.marks.keyEnd()});
    }
    Items all = labeled.values();
    std::ranges::sort(all);
    return all;
}

SortLabels SortLabels::withoutAudits() const
{
    QSet<ItemId> audited;
    for (const ClassLabels& one : classes) {
        for (const auto& [item, mark] : one.marks.asKeyValueRange()) {
            if (mark.origin == Origin::Audit) {
                audited << item;
            }
        }
    }
    SortLabels rest = *this;
    for (ClassLabels& one : rest.classes) {
        one.marks.removeIf([&](Marks::iterator mark) { return audited.contains(mark.key()); });
    }
    return rest;
}

SortLabels SortLabels::with(const ClassChanges& changes) const
{
    SortLabels changed = *this;
    for (ClassLabels& one : changed.classes) {
        if (changes.contains(one.taskId)) {
            one.marks = withChanges(one.marks, changes[one.taskId]);
        }
    }
    return changed;
}

ClassChanges SortLabels::picking(const Items& items, qsizetype k, Origin origin) const
{
    ClassChanges changes;
    for (const ItemId item : items) {
        QList<Box> boxes = classes[k].marks.value(item).boxes;
        for (const ClassLabels& other : overlap ? QList<ClassLabels>() : classes) {
            const Mark old = other.marks.value(item);
            if (old.label == Label::Positive && other.taskId != classes[k].taskId) {
                changes[other.taskId].insert(item, {Label::Negative, origin});
                // The thing is still where it was, under another name.
                boxes << old.boxes;
            }
        }
        changes[classes[k].taskId].insert(item, {Label::Positive, origin, boxes});
    }
    return changes;
}

ClassChanges SortLabels::markingAll(const Items& items, const Mark& mark) const
{
    ClassChanges changes;
    for (const ClassLabels& one : classes) {
        for (const ItemId item : items) {
            changes[one.taskId].insert(item, mark);
        }
    }
    return changes;
}

Result<> checkClassName(const QString& name)
{
    if (name.compare(kNoClass, Qt::CaseInsensitive) == 0 || name.contains(u';')) {
        return misuse("A class cannot be named \"%1\". In lists, \"none\" means none of these, and "
                      "a semicolon parts two classes.",
                      name);
    }
    return {};
}

} // namespace kindred
