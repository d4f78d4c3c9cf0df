#pragma once

// A label belongs to a picture's content, and cameras reuse names. This keeps the two together.

#include "dataset/filehashes.h"
#include "project/project.h"

namespace kindred {

/// Gives the images of the pool that have this content hash.
using ContentLookup = std::function<Items(const ContentHash& hash)>;

/// A lookup that scans the folders and hashes their images, but only once it is first used.
/// `hashes` and `job` must outlive it.
ContentLookup lookupIn(const QStringList& roots, FileHashes& hashes, const Job& job);

/// All that matching needs of a project, so that it can go on in another thread.
struct LabelsToMatch {
    QList<StoredLabel> labels;
    QStringList roots;
};

Result<LabelsToMatch> readLabelsToMatch(const Project& project);

struct MatchedLabels {
    /// Every label as it should be.
    QList<StoredLabel> all;
    /// Those of them that differ from the project's, for `Project::amendLabels`.
    QList<StoredLabel> amended;

    Marks marksOf(TaskId taskId) const;
    QList<StoredLabel> orphans() const;
    /// A sentence on the orphans of `taskId`. Empty if it has none.
    QString warningFor(TaskId taskId) const;
};

/// A label whose file now holds another picture becomes an orphan. An orphan, and the label of a
/// file that has gone from its folder, goes to the one image that has its content. `lookup` may be
/// empty. Blocks.
Result<MatchedLabels> matchLabels(const LabelsToMatch& stored, FileHashes& hashes,
                                  const ContentLookup& lookup, const Job& job);

} // namespace kindred
