#include "project/watchledger.h"

#include "project/database.h"
#include "project/watchformat.h"

#include <QJsonArray>
#include <QJsonDocument>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

constexpr auto kArrivalColumns =
    "file, size, modified, fragment, problem, number, first_of_group, score, p_value, flagged, classes, evidence, flagged_so_far"_L1;

QVariantList rowOfArrival(qint64 watch, const Arrival& one)
{
    return {watch,        one.file.path,   one.file.stamp.size, one.file.stamp.modified,
            one.fragment, one.problem,     one.number,          one.group,
            one.score,    one.pValue,      one.flagged,         one.classes.join(u';'),
            one.evidence, one.flaggedSoFar};
}

Arrival arrivalIn(const QSqlQuery& row)
{
    const auto whole = [&](int column) { return row.value(column).toLongLong(); };
    return {{row.value(0).toString(), {whole(1), whole(2)}},
            row.value(3).toString(),
            row.value(4).toString(),
            whole(5),
            whole(6),
            row.value(7).toDouble(),
            row.value(8).toDouble(),
            row.value(9).toBool(),
            row.value(10).toString().split(u';', Qt::SkipEmptyParts),
            row.value(11).toDouble(),
            whole(12)};
}

QList<Arrival> arrivalsWhere(const Database& database, const QString& condition,
                             const QVariantList& values)
{
    QList<Arrival> found;
    QSqlQuery query =
        database.run(u"SELECT %1 FROM arrivals WHERE %2"_s.arg(kArrivalColumns, condition), values);
    while (nextRow(query)) {
        found << arrivalIn(query);
    }
    return found;
}

template <typename T>
T watchPartIn(const QVariant& bytes)
{
    T part;
    if (!decodeWatchPart(bytes.toByteArray(), part)) {
        throw std::runtime_error("the record of a watch is malformed");
    }
    return part;
}

QList<Watch> watchesWhere(const Database& database, const QString& condition,
                          const QVariantList& values)
{
    QList<Watch> found;
    QSqlQuery query = database.run(
        u"SELECT id, folder, model, revision, state FROM watches WHERE %1 ORDER BY id DESC"_s.arg(
            condition),
        values);
    while (nextRow(query)) {
        found << Watch{query.value(0).toLongLong(), query.value(1).toString(),
                       query.value(2).toString(), query.value(3).toLongLong(),
                       watchPartIn<WatchState>(query.value(4))};
    }
    return found;
}

QList<WatchEvent> eventsWhere(const Database& database, const QString& condition,
                              const QVariantList& values)
{
    QList<WatchEvent> found;
    QSqlQuery query =
        database.run(u"SELECT id, event FROM watch_events WHERE "_s + condition, values);
    while (nextRow(query)) {
        found << WatchEvent{query.value(0).toLongLong(),
                            QJsonDocument::fromJson(query.value(1).toByteArray()).object()};
    }
    return found;
}

void addRowsOfStep(const Database& database, const WatchStep& step)
{
    const qint64 watch = step.watch.id;
    QList<QVariantList> rows;
    std::ranges::transform(step.arrivals, std::back_inserter(rows),
                           std::bind_front(rowOfArrival, watch));
    database.runEach(
        u"INSERT INTO arrivals (watch, %1) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"_s.arg(
            kArrivalColumns),
        rows);
    for (const auto& [folder, trail] : step.trails.asKeyValueRange()) {
        database.run(u"REPLACE INTO watch_trails VALUES (?, ?, ?)"_s,
                     {watch, folder, encodeWatchPart(trail)});
    }
    for (const QJsonObject& event : step.events) {
        database.run(
            u"INSERT INTO watch_events VALUES (NULL, ?, 0, ?)"_s,
            {watch, QString::fromUtf8(QJsonDocument(event).toJson(QJsonDocument::Compact))});
    }
}

} // namespace

Result<QList<Watch>> WatchLedger::watches() const
{
    return m_database->attempt([&] { return watchesWhere(*m_database, u"1"_s, {}); });
}

Result<Watch> WatchLedger::watch(qint64 id) const
{
    TRY_ASSIGN(const QList<Watch> found,
               m_database->attempt([&] { return watchesWhere(*m_database, u"id = ?"_s, {id}); }));
    return found.isEmpty() ? fail("%1 no longer holds this watch.", m_database->path())
                           : Result<Watch>(found.first());
}

Result<Watch> WatchLedger::findOrAdd(const Watch& wanted, const QString& modelId) const
{
    QVariant id;
    TRY(m_database->transaction([&] {
        id = m_database->value(
            u"UPDATE watches SET model = ? WHERE folder = ? AND model_id = ? RETURNING id"_s,
            {wanted.model, wanted.folder, modelId});
        if (!id.isValid()) {
            id = m_database
                     ->run(u"INSERT INTO watches VALUES (NULL, ?, ?, ?, 0, ?)"_s,
                           {wanted.folder, wanted.model, modelId, encodeWatchPart(wanted.state)})
                     .lastInsertId();
        }
    }));
    return watch(id.toLongLong());
}

Result<bool> WatchLedger::commit(WatchStep step) const
{
    Watch& watch = step.watch;
    bool current = false;
    TRY(m_database->transaction([&] {
        current = m_database
                      ->value(u"SELECT 1 FROM watches WHERE id = ? AND revision = ?"_s,
                              {watch.id, watch.revision})
                      .isValid();
        if (!current) {
            return;
        }
        addRowsOfStep(*m_database, step);
        if (step.accepted) {
            watch.state.accepted << m_database
                                        ->run(u"INSERT INTO accepted_changes VALUES (NULL, ?, ?)"_s,
                                              {watch.id, encodeWatchPart(*step.accepted)})
                                        .lastInsertId()
                                        .toLongLong();
        }
        m_database->run(u"UPDATE watches SET revision = revision + 1, state = ? WHERE id = ?"_s,
                        {encodeWatchPart(watch.state), watch.id});
    }));
    return current;
}

Result<QList<ArrivedFile>> WatchLedger::unrecordedAmong(qint64 watch,
                                                        const QList<ArrivedFile>& files) const
{
    QJsonArray asked;
    for (const auto& [path, stamp] : files) {
        asked.append(QJsonArray{path, stamp.modified, stamp.size});
    }
    return m_database->attempt([&] {
        QList<ArrivedFile> unrecorded;
        QSqlQuery query = m_database->run(
            u"SELECT key FROM json_each(?) WHERE NOT EXISTS (SELECT 1 FROM arrivals WHERE watch = ? AND file = value ->> 0 AND modified = value ->> 1 AND size = value ->> 2)"_s,
            {QString::fromUtf8(QJsonDocument(asked).toJson(QJsonDocument::Compact)), watch});
        while (nextRow(query)) {
            unrecorded << files[query.value(0).toLongLong()];
        }
        return unrecorded;
    });
}

Result<FolderTrail> WatchLedger::trail(qint64 watch, const QString& folder) const
{
    return m_database->attempt([&] {
        const QVariant bytes = m_database->value(
            u"SELECT trail FROM watch_trails WHERE watch = ? AND folder = ?"_s, {watch, folder});
        return bytes.isValid() ? watchPartIn<FolderTrail>(bytes) : FolderTrail();
    });
}

Result<QList<AcceptedChange>> WatchLedger::acceptedChanges(const Watch& watch) const
{
    return m_database->attempt([&] {
        QList<AcceptedChange> changes;
        for (const qint64 id : watch.state.accepted) {
            changes << watchPartIn<AcceptedChange>(
                m_database->value(u"SELECT images FROM accepted_changes WHERE id = ?"_s, {id}));
        }
        return changes;
    });
}

Result<QList<Arrival>> WatchLedger::arrivals(qint64 watch, qint64 first, qint64 last,
                                             qint64 most) const
{
    const qint64 count = std::min(most, last - first + 1);
    QStringList numbers;
    for (qint64 i = 0; i < count; ++i) {
        numbers << QString::number(first + i * (last - first) / std::max<qint64>(1, count - 1));
    }
    return m_database->attempt([&] {
        return arrivalsWhere(
            *m_database, u"watch = ? AND number IN (%1) ORDER BY number"_s.arg(numbers.join(u',')),
            {watch});
    });
}

Result<QList<Arrival>> WatchLedger::latestFlagged(qint64 watch, qint64 most) const
{
    return m_database->attempt([&] {
        return arrivalsWhere(*m_database, u"watch = ? AND flagged ORDER BY number DESC LIMIT ?"_s,
                             {watch, most});
    });
}

Result<> WatchLedger::forEachArrival(qint64 watch,
                                     const std::function<void(const Arrival&)>& take) const
{
    // One long read would keep a running watch from writing.
    constexpr qint64 kRowsAtOnce = 10'000;
    return m_database->attempt([&] {
        const qint64 last = m_database->value(u"SELECT max(id) FROM arrivals"_s).toLongLong();
        for (qint64 first = 1; first <= last; first += kRowsAtOnce) {
            std::ranges::for_each(arrivalsWhere(*m_database,
                                                u"+watch = ? AND id BETWEEN ? AND ? ORDER BY id"_s,
                                                {watch, first, first + kRowsAtOnce - 1}),
                                  take);
        }
    });
}

Result<QList<WatchEvent>> WatchLedger::unreportedEvents(qint64 watch) const
{
    return m_database->attempt([&] {
        return eventsWhere(*m_database, u"watch = ? AND reported = 0 ORDER BY id"_s, {watch});
    });
}

Result<> WatchLedger::markReported(const QList<WatchEvent>& events) const
{
    return events.isEmpty() ? Result<>() : m_database->transaction([&] {
        for (const WatchEvent& event : events) {
            m_database->run(event.isOfImage()
                                ? u"DELETE FROM watch_events WHERE id = ?"_s
                                : u"UPDATE watch_events SET reported = 1 WHERE id = ?"_s,
                            {event.id});
        }
    });
}

Result<QList<WatchEvent>> WatchLedger::latestEvents(qint64 watch, qint64 most) const
{
    return m_database->attempt([&] {
        return eventsWhere(
            *m_database,
            u"watch = ? AND event ->> 'message' IS NOT NULL ORDER BY id DESC LIMIT ?"_s,
            {watch, most});
    });
}

} // namespace kindred
