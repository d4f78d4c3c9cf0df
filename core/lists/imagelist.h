#pragma once

#include "compute/metrics/metrics.h"
#include "compute/result.h"

#include <QHash>
#include <QStringList>

namespace kindred {

/// Labels by absolute path. An image with no label has no entry.
using Labels = QHash<QString, Label>;

struct ImageList {
    Labels labels;
    /// About the paths that matched no file. Empty if all did.
    QString warning;
};

enum class ListUse : std::uint8_t {
    Picks,     ///< Labels are optional, and a row without them is positive.
    Reference, ///< Every row is positive, whatever other columns say.
    Truth,     ///< Labels are required.
};

/// Reads a text or CSV list of image paths, as people and spreadsheets save them. Relative paths
/// start from one of `roots`, from the list's folder or, failing those, the current folder.
Result<ImageList> readImageList(const QString& file, const QStringList& roots, ListUse use);

/// The paths that have `label`, sorted.
QStringList pathsWith(const Labels& labels, Label label);

} // namespace kindred
