#pragma once

#include "compute/result.h"
#include "dataset/marks.h"

namespace kindred {

struct ImageList {
    Labels labels;
    /// About the paths that matched no file. Empty if all did.
    QString warning;
    /// From a column named "source", as labels.csv has.
    QHash<QString, Origin> origins{};
    /// For `ListUse::Groups`, each image's group. A blank has no entry.
    QHash<QString, QString> groups{};

    /// A label with no origin is an import. One from an audit is an ordinary label here.
    Marks marks() const;
};

enum class ListUse : std::uint8_t {
    Picks,     ///< Labels are optional, and a row without them is positive.
    Reference, ///< Every row is positive, whatever other columns say.
    Truth,     ///< Labels are required.
    Groups,    ///< As a reference, with a column of groups.
};

/// Reads a text or CSV list of image paths, as people and spreadsheets save them. Relative paths
/// start from one of `roots`, from the list's folder or, failing those, the current folder.
Result<ImageList> readImageList(const QString& file, const QStringList& roots, ListUse use);

} // namespace kindred
