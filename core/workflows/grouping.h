#pragma once

// Which images are not independent of each other: those of one day, folder or sequence.

#include "compute/groups/groups.h"
#include "features/embedder.h"
#include "project/run.h"

namespace kindred {

/// The values of `RunSettings::groupBy` that name no list.
const QStringList& groupByNames();

/// Says, before long work starts, why a value of `RunSettings::groupBy` will not do.
Result<> checkGroupBy(const QString& groupBy);

/// A value of `RunSettings::groupBy`, with what its list says if it names one.
struct GroupBy {
    QString name;
    /// Groups by absolute path. An image that the list leaves out stands alone.
    QHash<QString, QString> listed{};
    /// About the list's paths that matched no file.
    QString warning{};

    /// Relative paths in a list start as `readImageList` says.
    static Result<GroupBy> read(const QString& name, const QStringList& roots);
};

/// What a set's groups came from.
struct GroupSources {
    bool day = false;
    bool folder = false;
    bool sequence = false;
    bool list = false;

    /// "none", or those of "day", "folder", "sequence" and "file" that hold, joined by "+".
    QString text() const;
    static GroupSources parse(const QString& text);
};

/// What Drift's reference has shown of how such images hang together. A small pool could not show
/// that by itself.
struct TrustedGrouping {
    GroupSources sources{};
    /// As `Likeness::spread`.
    std::optional<double> spread{};
};

/// Gives each readable image its capture time and its group. `embedder` holds their features.
Result<GroupSources> assignGroups(QList<RunImage>& images, const GroupBy& groupBy,
                                  const Embedder& embedder, const Job& job,
                                  const TrustedGrouping& trusted = {});

/// A number for the group of each of the `chosen` images, or of all.
GroupIds groupIdsOf(const QList<RunImage>& images, const QList<qsizetype>& chosen);
GroupIds groupIdsOf(const QList<RunImage>& images);

/// Among the readable images. One that stands alone counts as a group.
qint64 countGroups(const QList<RunImage>& images);

/// These images, and all others of the run that share a group with one of them.
QSet<QString> withGroups(const QStringList& paths, const Run& run);

/// "Grouped by day: the pool has 52 groups, and the reference 48." Empty for a run without.
QString describeGrouping(const Run& run);

} // namespace kindred
