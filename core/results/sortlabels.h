#pragma once

#include "dataset/marks.h"
#include "results/settings.h"

#include <QMap>

namespace kindred {

constexpr qsizetype kMaxClasses = 100;

/// A class of Sort is a concept of Find, and has that concept's labels.
struct ClassLabels {
    TaskId taskId = TaskId::FirstConcept;
    QString name;
    Marks marks{};

    bool operator==(const ClassLabels&) const = default;
};

/// New labels for some classes. `Label::None` clears one.
using ClassChanges = QMap<TaskId, Marks>;

/// All that a person has said about the classes.
struct SortLabels {
    QList<ClassLabels> classes{};
    /// Unless they overlap, a pick for one class counts against the others.
    bool overlap = false;

    /// Both are -1 if there is none. Names match in any case of letters.
    qsizetype indexOf(TaskId taskId) const;
    qsizetype indexOf(const QString& name) const;
    QStringList names() const;
    QList<TaskId> tasks() const;

    /// The image's own label for class `k`, or the one that another class's pick implies.
    Mark markFor(ItemId item, qsizetype k) const;
    Marks marksFor(qsizetype k) const;
    /// The classes that the image was picked for.
    QStringList picksOf(ItemId item) const;
    /// Positive if it has a class, negative if it has none of them, and else no label.
    Label overallLabel(ItemId item) const;
    /// That for each image that has one, with the origin of a label that says so.
    Marks overallMarks() const;
    /// Every image that has a label for any class, in the order of their paths.
    Items items() const;

    /// Without the images that answer an audit of any class, from which no run may learn.
    SortLabels withoutAudits() const;
    SortLabels with(const ClassChanges& changes) const;
    /// What it takes to give `items` the class `k`. No other class keeps them, unless they overlap.
    ClassChanges picking(const Items& items, qsizetype k, Origin origin) const;
    /// What it takes to give `items` this mark for every class: none of these, or no label.
    ClassChanges markingAll(const Items& items, const Mark& mark) const;

    bool operator==(const SortLabels&) const = default;
};

/// The class name that lists and folders use for "none of these".
constexpr QLatin1StringView kNoClass("none");

/// Fails for a name that a list of labels could not hold.
Result<> checkClassName(const QString& name);

} // namespace kindred
