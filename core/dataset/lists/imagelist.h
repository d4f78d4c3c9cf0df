#pragma once

#include "compute/result.h"
#include "dataset/marks.h"

namespace kindred {

struct ImageList {
    Labels labels;
    /// About the paths that matched no file. Empty if all did.
    QString warning;
    /// From a column named "source", as labels.csv has.
    QHash<ItemId, Origin> origins{};
    /// For `ListUse::Groups`, each image's group. A blank has no entry.
    QHash<ItemId, QString> groups{};
    /// From a COCO file.
    QHash<ItemId, QList<Box>> boxes{};
    /// For `ListUse::Classes`, each row's image and its cell of classes, in the list's order.
    QList<std::pair<ItemId, QString>> classCells{};

    /// A label with no origin is an import. One from an audit is an ordinary label here.
    Marks marks() const;
};

enum class ListUse : std::uint8_t {
    Picks,     ///< Labels are optional, and a row without them is positive.
    Reference, ///< Every row is positive, whatever other columns say.
    Truth,     ///< Labels are required.
    Groups,    ///< As a reference, with a column of groups.
    Classes,   ///< As a reference, with a column of class names.
};

/// Reads a text or CSV list of image paths, as people and spreadsheets save them. Relative paths
/// start from one of `roots`, from the list's folder or, failing those, the current folder.
Result<ImageList> readImageList(const QString& file, const QStringList& roots, ListUse use);

/// The images of a list, in its order.
struct RowList {
    Items items{};
    /// A sentence on why the reading stopped. Empty if it reached the end.
    QString problem{};
};

/// What a row that names no file does: it stops the reading, or gives a null item.
enum class UnknownRow : std::uint8_t { Stop, Keep };

/// Reads a list that says which image each row of an array is of. Relative paths start as in
/// `readImageList`.
RowList readRowList(const QString& file, const QString& root, UnknownRow unknown);

} // namespace kindred
