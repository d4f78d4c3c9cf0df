#include "project/checksums.h"

#include "base/checksum.h"

#include <QSqlRecord>
#include <QtEndian>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

constexpr qsizetype kSealSize = 5;

/// Here and in `labelRows`, the rowid and the stored checksum are followed by all that the checksum
/// covers.
constexpr auto kRunRows =
    "SELECT id, checksum, complete, printf('%.15g', threshold), summary, (SELECT "
    "group_concat(part) "
    "FROM (SELECT kind || first AS part FROM run_parts WHERE run = id ORDER BY 1)) FROM runs "_L1;

QString labelRows(const Database& database)
{
    // Format 2 had no boxes, and its checksums hold for a label without any.
    const bool hasBoxes = database.value(u"PRAGMA user_version"_s).toInt() > 2;
    return u"SELECT labels.rowid, checksum, question, root, path, hash, label, origin, %1 FROM labels LEFT JOIN sources ON id = source "_s
        .arg(hasBoxes ? u"orphan || coalesce(boxes, '')"_s : u"orphan"_s);
}

QByteArray sealOf(QByteArrayView bytes)
{
    QByteArray seal(kSealSize, '\x1a');
    qToBigEndian(crcOf(bytes), seal.data() + 1);
    return seal;
}

void forEachChecksum(
    const Database& database, const QString& rows,
    const std::function<void(qint64 row, const QVariant& stored, qint64 actual)>& take)
{
    QSqlQuery query = database.run(rows);
    const int columns = query.record().count();
    while (nextRow(query)) {
        QByteArray covered;
        for (int column = 2; column < columns; ++column) {
            covered.append(query.value(column).toByteArray()).append('\0');
        }
        take(query.value(0).toLongLong(), query.value(1), crcOf(covered));
    }
}

void seal(const Database& database, const QString& table, const QString& rows)
{
    QList<QVariantList> checksums;
    forEachChecksum(database, rows, [&](qint64 row, const QVariant&, qint64 actual) {
        checksums << QVariantList{actual, row};
    });
    database.runEach(u"UPDATE %1 SET checksum = ? WHERE rowid = ?"_s.arg(table), checksums);
}

QSet<qint64> mismatches(const Database& database, const QString& rows)
{
    QSet<qint64> found;
    forEachChecksum(database, rows, [&](qint64 row, const QVariant& stored, qint64 actual) {
        if (stored.isNull() || stored.toLongLong() != actual) {
            found << row;
        }
    });
    return found;
}

} // namespace

QByteArray sealed(QByteArray cbor)
{
    return cbor.append(sealOf(cbor));
}

void sealLabels(const Database& database)
{
    seal(database, u"labels"_s, labelRows(database) + u"WHERE checksum IS NULL"_s);
}

void sealRuns(const Database& database)
{
    seal(database, u"runs"_s, kRunRows + u"WHERE complete AND checksum IS NULL"_s);
}

QSet<qint64> damagedLabelsIn(const Database& database)
{
    return mismatches(database, labelRows(database));
}

bool runHasItsSeals(const Database& database, qint64 run)
{
    // A run from format 1 has no seals.
    if (!database.value(u"SELECT json_extract(summary, '$.sealed') FROM runs WHERE id = ?"_s, {run})
             .toBool()) {
        return true;
    }
    QSqlQuery blobs = database.run(
        u"SELECT model FROM runs WHERE id = ? UNION ALL SELECT items FROM run_parts WHERE run = ?"_s,
        {run, run});
    while (nextRow(blobs)) {
        const QByteArray bytes = blobs.value(0).toByteArray();
        if (bytes.size() < kSealSize ||
            !bytes.endsWith(sealOf(QByteArrayView(bytes).chopped(kSealSize)))) {
            return false;
        }
    }
    return true;
}

QList<qint64> damagedRunsIn(const Database& database, bool readAll)
{
    QSet<qint64> damaged =
        mismatches(database, kRunRows + u"WHERE complete OR checksum NOT NULL"_s);
    // A run from format 1 may have been damaged before it got its checksum.
    QSqlQuery runs = database.run(u"SELECT id, json_valid(summary) FROM runs WHERE complete"_s);
    while (nextRow(runs)) {
        const qint64 id = runs.value(0).toLongLong();
        if (!runs.value(1).toBool() || (readAll && !runHasItsSeals(database, id))) {
            damaged << id;
        }
    }
    QList<qint64> ids = damaged.values();
    std::ranges::sort(ids);
    return ids;
}

} // namespace kindred
