#pragma once

// The groups of images that are not independent of each other, as a run records them.

#include "compute/groups/groups.h"
#include "results/run.h"

#include <QSet>

namespace kindred {

/// The values of `RunSettings::groupBy` that name no list.
const QStringList& groupByNames();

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

/// A number for the group of each of the `chosen` images, or of all.
GroupIds groupIdsOf(const QList<RunImage>& images, const ImageIndices& chosen);

GroupIds groupIdsOf(const QList<RunImage>& images);

/// Among the readable images. One that stands alone counts as a group.
qint64 countGroups(const QList<RunImage>& images);

/// These images, and all others of the run that share a group with one of them.
QSet<ItemId> withGroups(const Items& items, const Run& run);

} // namespace kindred
