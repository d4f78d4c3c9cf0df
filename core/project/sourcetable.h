#pragma once

#include "dataset/item.h"
#include "project/database.h"

#include <QMap>

namespace kindred {

/// Translates between absolute paths and the form that a project stores: a source's id and a path
/// within it. Its calls throw as `Database::run` does.
class SourceTable {
public:
    struct Place {
        qint64 source = 0;
        QString path;
    };

    explicit SourceTable(const Database& database);

    QString absolute(const Place& place) const;
    /// Every place under which `item` may be stored. The pool's comes first.
    QList<Place> placesOf(ItemId item) const;
    /// The place to store `item` under. Adds its folder as a source outside the pool if need be.
    Place placeFor(ItemId item);

private:
    const Database* m_database;
    QHash<qint64, QString> m_roots;
    QList<qint64> m_poolFirst;
};

} // namespace kindred
