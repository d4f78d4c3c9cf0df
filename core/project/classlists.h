#pragma once

// How Sort's classes and their labels come from files into a project.

#include "base/job.h"
#include "project/project.h"

namespace kindred {

/// What a project says of its classes before a list is read.
struct KnownClasses {
    QStringList names{};
    bool overlap = false;
};

/// The classes that a list or a folder of class folders names.
struct ClassList {
    /// Its classes have no task of their own yet.
    SortLabels labels;
    QStringList warnings{};

    /// Each image's classes, which may be none, for use as a truth.
    QHash<ItemId, QStringList> classesOfImages() const;
};

/// `sources` are lists with a path and a class on each row, or folders with a subfolder for each
/// class. "none" covers the `known` classes too, which come first. Unless those may overlap, an
/// image with two classes is refused. Blocks.
Result<ClassList> readClassLists(const QStringList& sources, const QStringList& roots,
                                 const KnownClasses& known, const Job& job);

/// `labels` with a class for each of `names` too. A concept of `project` with such a name brings
/// its labels along. Any other class has no task yet. `project` may be null.
Result<SortLabels> withClasses(SortLabels labels, const QStringList& names, const Project* project);

/// Makes these the project's classes, and adds a concept for each that has no task yet.
Result<SortLabels> storeClasses(Project& project, SortLabels labels);

/// As `ListEffect`. An image's labels for all classes go to one side together.
struct ClassListEffect {
    ClassChanges changes;
    ClassChanges conflicts;
    /// The images of the latter, in the order of their paths.
    Items conflicting;
};

/// `present` has a class for each of `listed`.
ClassListEffect effectOfList(const SortLabels& present, const SortLabels& listed);

} // namespace kindred
