// The part of Project that follows files to where they have gone.

#include "project/project.h"

#include "base/errors.h"
#include "platform/paths.h"
#include "project/checksums.h"
#include "project/runparts.h"
#include "project/sourcetable.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonValueRef>
#include <Qt>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

using Move = Project::Move;

QJsonValue movedIn(const QJsonValue& json, const Move& move)
{
    if (json.isArray()) {
        QJsonArray array;
        for (const QJsonValue item : json.toArray()) {
            array << movedIn(item, move);
        }
        return array;
    }
    if (json.isObject()) {
        QJsonObject object = json.toObject();
        for (QJsonValueRef value : object) {
            value = movedIn(value, move);
        }
        return object;
    }
    return isAbsolutePath(json.toString()) ? move(json.toString()) : json;
}

/// Settings and runs' summaries name folders, lists and models.
void moveInJson(const Database& database, const QString& table, const QString& column,
                const Move& move)
{
    QList<QVariantList> rows;
    QSqlQuery query = database.run(u"SELECT rowid, %2 FROM %1"_s.arg(table, column));
    while (nextRow(query)) {
        const QJsonValue old = QJsonValue::fromVariant(
            QJsonDocument::fromJson(query.value(1).toByteArray()).toVariant());
        if (const QJsonValue moved = movedIn(old, move); moved != old) {
            const QJsonDocument document =
                moved.isArray() ? QJsonDocument(moved.toArray()) : QJsonDocument(moved.toObject());
            rows << QVariantList{QString::fromUtf8(document.toJson(QJsonDocument::Compact)),
                                 query.value(0)};
        }
    }
    database.runEach(u"UPDATE %1 SET %2 = ? WHERE rowid = ?"_s.arg(table, column), rows);
}

/// Where both have a label for a file, the one that was made at the new place stays.
void mergeSources(const Database& database, qint64 from, qint64 into)
{
    database.run(u"UPDATE OR IGNORE labels SET source = ? WHERE source = ?"_s, {into, from});
    database.run(u"DELETE FROM labels WHERE source = ?"_s, {from});
    replaceSourceInRuns(database, from, into);
    database.run(
        u"UPDATE sources SET in_pool = in_pool OR (SELECT in_pool FROM sources WHERE id = ?) WHERE id = ?"_s,
        {from, into});
    database.run(u"DELETE FROM sources WHERE id = ?"_s, {from});
}

void moveSources(const Database& database, const Move& move)
{
    QMap<qint64, QString> moving;
    QSqlQuery query = database.run(u"SELECT id, root FROM sources"_s);
    while (nextRow(query)) {
        if (const QString root = move(query.value(1).toString()); root != query.value(1)) {
            moving[query.value(0).toLongLong()] = root;
        }
    }
    // One may be going to the place that another is leaving.
    for (const qint64 id : moving.keys()) {
        database.run(u"UPDATE sources SET root = id WHERE id = ?"_s, {id});
    }
    for (const auto& [id, root] : moving.asKeyValueRange()) {
        if (const QVariant there =
                database.value(u"SELECT id FROM sources WHERE root = ?"_s, {root});
            there.isValid()) {
            mergeSources(database, id, there.toLongLong());
        } else {
            database.run(u"UPDATE sources SET root = ? WHERE id = ?"_s, {root, id});
        }
    }
    database.run(u"UPDATE sources SET in_pool = 0 WHERE EXISTS (SELECT 1 FROM sources AS above "
                 "WHERE above.in_pool AND instr(sources.root, above.root || '/') = 1)"_s);
}

/// Most labels go along with their source. The others lie in a part of it that has moved alone.
void moveSourcesAndLabels(const Database& database, const Move& move)
{
    QHash<qint64, QString> roots;
    QList<std::pair<qint64, QString>> astray;
    QSqlQuery query = database.run(
        u"SELECT labels.rowid, source, root, path FROM labels JOIN sources ON id = source"_s);
    while (nextRow(query)) {
        const QString root = query.value(2).toString();
        const QString path = joinPath(root, query.value(3).toString());
        const qint64 source = query.value(1).toLongLong();
        if (!roots.contains(source)) {
            roots[source] = move(root);
        }
        if (roots[source] == root && move(path) != path) {
            astray << std::pair(query.value(0).toLongLong(), move(path));
        }
    }
    moveSources(database, move);
    SourceTable sources(database);
    for (const auto& [row, path] : std::as_const(astray)) {
        const auto place = sources.placeFor(ItemId::of(path));
        database.run(u"UPDATE OR IGNORE labels SET source = ?, path = ? WHERE rowid = ?"_s,
                     {place.source, place.path, row});
    }
}

void moveWatches(const Database& database, const Move& move)
{
    QList<QVariantList> rows;
    QSqlQuery query = database.run(u"SELECT folder, model, id FROM watches"_s);
    while (nextRow(query)) {
        rows << QVariantList{move(query.value(0).toString()), move(query.value(1).toString()),
                             query.value(2)};
    }
    database.runEach(u"UPDATE watches SET folder = ?, model = ? WHERE id = ?"_s, rows);
}

} // namespace

Result<> Project::relocate(const Move& move)
{
    return m_database->transaction([&] {
        QStringList damaged;
        for (const qint64 run : std::as_const(m_damagedRuns)) {
            damaged << QString::number(run);
        }
        m_database->run(
            u"UPDATE runs SET checksum = NULL WHERE id NOT IN (%1)"_s.arg(damaged.join(u',')));
        m_database->run(u"UPDATE labels SET checksum = NULL"_s);
        moveSourcesAndLabels(*m_database, move);
        moveInJson(*m_database, u"settings"_s, u"value"_s, move);
        moveInJson(*m_database, u"runs"_s, u"summary"_s, move);
        moveWatches(*m_database, move);
        sealLabels(*m_database);
        sealRuns(*m_database);
    });
}

Result<Project::Hashes> Project::someImagesIn(const QString& root) const
{
    TRY_ASSIGN(const QList<StoredLabel>& labels, storedLabels());
    return m_database->attempt([&] {
        Hashes hashes;
        for (const StoredLabel& label : labels) {
            if (!label.orphan && isInside(label.item, root) && hashes.value(label.item).isEmpty()) {
                hashes.insert(label.item, label.hash);
            }
        }
        for (const RunImage& image : sampleOfRunImages(*m_database, root)) {
            hashes.insert(image.item, image.hash);
        }
        return hashes;
    });
}

} // namespace kindred
