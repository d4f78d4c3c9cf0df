#pragma once

// Which images are not independent of each other: those of one day, folder or sequence.

#include "features/featuresource.h"
#include "results/groups.h"
#include "results/run.h"

namespace kindred {

/// Says, before long work starts, why a value of `RunSettings::groupBy` will not do.
Result<> checkGroupBy(const QString& groupBy);

/// A value of `RunSettings::groupBy`, with what its list says if it names one.
struct GroupBy {
    QString name;
    /// An image that the list leaves out stands alone.
    QHash<ItemId, QString> listed{};
    /// About the list's paths that matched no file.
    QString warning{};

    /// Relative paths in a list start as `readImageList` says.
    static Result<GroupBy> read(const QString& name, const QStringList& roots);
};

/// What Drift's reference has shown of how such images hang together. A small pool could not show
/// that by itself.
struct TrustedGrouping {
    GroupSources sources{};
    /// As `Likeness::spread`.
    std::optional<double> spread{};
};

/// Gives each readable image its capture time and its group. `source` holds their features.
Result<GroupSources> assignGroups(QList<RunImage>& images, const GroupBy& groupBy,
                                  const FeatureSource& source, const Job& job,
                                  const TrustedGrouping& trusted = {});

/// The path with each number in the file's name padded, so that frame 9 sorts before frame 10.
QString naturalSortKey(const QString& path);

} // namespace kindred
