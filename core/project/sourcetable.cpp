#include "project/sourcetable.h"

#include "platform/paths.h"

#include <QFileInfo>
#include <QList>
#include <Qt>

using namespace Qt::StringLiterals;

namespace kindred {

SourceTable::SourceTable(const Database& database) : m_database(&database)
{
    QSqlQuery query = database.run(u"SELECT id, root FROM sources ORDER BY in_pool DESC, id"_s);
    while (nextRow(query)) {
        m_poolFirst << query.value(0).toLongLong();
        m_roots.insert(m_poolFirst.last(), query.value(1).toString());
    }
}

QString SourceTable::absolute(const Place& place) const
{
    return joinPath(m_roots.value(place.source), place.path);
}

QList<SourceTable::Place> SourceTable::placesOf(ItemId item) const
{
    QList<Place> places;
    for (const qint64 source : m_poolFirst) {
        if (const QString root = m_roots.value(source); isInside(item, root)) {
            places << Place{source, pathWithin(item, root)};
        }
    }
    return places;
}

SourceTable::Place SourceTable::placeFor(ItemId item)
{
    if (const QList<Place> places = placesOf(item); !places.isEmpty()) {
        return places.first();
    }
    const QFileInfo file(item.path());
    m_poolFirst << m_database
                       ->run(u"INSERT INTO sources (root, in_pool) VALUES (?, 0)"_s, {file.path()})
                       .lastInsertId()
                       .toLongLong();
    m_roots.insert(m_poolFirst.last(), file.path());
    return {m_poolFirst.last(), file.fileName()};
}

} // namespace kindred
