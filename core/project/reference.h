#pragma once

#include "project/project.h"

namespace kindred {

/// The folders that make up Drift's references. Both lists are empty in Find.
struct ReferenceFolders {
    /// Their images are the reference, unless they have a label of their own.
    QStringList own{};
    /// Those of the project's other references. Their images are trusted too, so they are not
    /// compared.
    QStringList others{};

    static Result<ReferenceFolders> load(const Project& project, TaskId taskId);
    bool operator==(const ReferenceFolders&) const = default;
};

Result<> setReferenceFolders(Project& project, TaskId taskId, QStringList folders);

/// The image's own label, else `Label::Reference` if one of the reference's own `folders` holds it.
Label labelIn(const Labels& labels, const QStringList& folders, ItemId item);

/// The images of `pool` that those folders make the reference, then those labeled so.
Items referenceIn(const Labels& labels, const QStringList& folders, const Items& pool);

/// The images of `pool` that Drift compares with the reference.
Items comparedIn(const Labels& labels, const ReferenceFolders& folders, Items pool);

} // namespace kindred
