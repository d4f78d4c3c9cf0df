#pragma once

#include <QHash>
#include <QMultiHash>
#include <QStringList>

namespace kindred {

/// Finds the files that a cell of a list may mean. It remembers folders' contents, so make a new
/// one for each list.
class PathResolver {
public:
    /// Relative paths start from one of `roots`, from the folder of the list `file` or, failing
    /// those, from the current folder.
    PathResolver(const QString& file, const QStringList& roots);

    /// Those under the roots come first. There are no repeats.
    QStringList filesFor(const QString& cell) const;
    bool isInPool(const QString& file) const;

private:
    QStringList wholeFilesFor(const QString& cell) const;
    QStringList exactly(const QStringList& bases, const QString& path) const;
    /// In any case of letters, and with accents composed or not.
    QStringList loosely(const QStringList& bases, const QString& path) const;
    /// An absolute path of another machine, or from before a move, by what follows a base's name.
    QStringList transplanted(const QString& path) const;
    QStringList entriesLike(const QString& folder, const QString& name) const;

    QStringList m_roots;
    QStringList m_bases;
    /// For each folder, its entries by their folded names.
    mutable QHash<QString, QMultiHash<QString, QString>> m_listings;
};

} // namespace kindred
