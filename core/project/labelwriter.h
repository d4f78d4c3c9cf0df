#pragma once

// How labels get into a project. The window and the commands both write them through this.

#include "dataset/filehashes.h"
#include "project/project.h"

#include <QSet>

namespace kindred {

/// What a list would do to the labels that are there.
struct ListEffect {
    /// New labels, and those that take the place of an earlier list's.
    Marks changes;
    /// What it says against a person. These are written only if someone asks for that.
    Marks conflicts;
};

ListEffect effectOfList(const Marks& present, const Marks& listed);

/// `changes` with the origin that each must have: a label on an image that the open audit has
/// `drawn` belongs to the audit, wherever it is made.
Marks claimedByAudit(Marks changes, const QSet<ItemId>& drawn);

/// The images that the task's open audit has drawn, if it has one. It reads a whole run.
Result<QSet<ItemId>> drawnByAudit(const Project& project, TaskId taskId);

/// Writes each label with the hash of the picture that its file holds. Of many files only those
/// that `hashes` knows get one, since reading the rest would take long. Returns whether all have
/// one.
Result<bool> storeLabels(Project& project, const QMap<TaskId, Marks>& changes, FileHashes& hashes);

} // namespace kindred
