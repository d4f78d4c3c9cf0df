// The part of Project that keeps what a person has said: labels and audits.

#include "project/project.h"

#include "base/errors.h"
#include "base/log.h"
#include "project/checksums.h"
#include "project/runformat.h"
#include "project/sourcetable.h"

#include <QCborArray>
#include <QCborValue>
#include <Qt>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

/// The number only keeps the orphans of one name apart.
constexpr auto kMakeOrphan = "UPDATE labels SET orphan = random() | 1, checksum = NULL"_L1;

/// Both read a row that starts with source, path, label, origin and boxes.
ItemId itemIn(const QSqlQuery& row, const SourceTable& sources)
{
    return ItemId::of(sources.absolute({row.value(0).toLongLong(), row.value(1).toString()}));
}

Mark markIn(const QSqlQuery& row)
{
    return {static_cast<Label>(row.value(2).toInt()), static_cast<Origin>(row.value(3).toInt()),
            decodeBoxes(row.value(4).toString())};
}

QCborArray toCbor(const std::vector<std::int64_t>& images)
{
    QCborArray array;
    for (const qint64 image : images) {
        array << image;
    }
    return array;
}

std::vector<std::int64_t> imagesFrom(const QCborValue& array)
{
    std::vector<std::int64_t> images;
    for (const QCborValue image : array.toArray()) {
        images.push_back(image.toInteger());
    }
    return images;
}

void writeLabelRows(const Database& database, TaskId taskId, const QList<LabelChange>& changes)
{
    const int id = std::to_underlying(taskId);
    // Another process may have deleted the task meanwhile, and the labels must not be lost.
    database.run(u"INSERT OR IGNORE INTO concepts VALUES (?, ?)"_s, {id, defaultTaskName(taskId)});
    SourceTable sources(database);
    QList<QVariantList> old;
    QList<QVariantList> others;
    QList<QVariantList> rows;
    for (const auto& [item, mark, hash] : changes) {
        for (const auto& place : sources.placesOf(item)) {
            old << QVariantList{place.source, place.path, id};
            others << old.last() + QVariantList{hash.toByteArray()};
        }
        if (mark.label != Label::None) {
            const auto place = sources.placeFor(item);
            rows << QVariantList{id,
                                 place.source,
                                 place.path,
                                 hash.toByteArray(),
                                 int{std::to_underlying(mark.label)},
                                 int{std::to_underlying(mark.origin)},
                                 encodeBoxes(mark.boxes)};
        }
    }
    const QString there = u" WHERE source = ? AND path = ? AND question = ? AND orphan = 0"_s;
    database.runEach(kMakeOrphan + there + u" AND hash != ?"_s, others);
    database.runEach(u"DELETE FROM labels"_s + there, old);
    database.runEach(u"INSERT INTO labels VALUES (?, ?, ?, ?, ?, ?, 0, NULL, ?)"_s, rows);
}

} // namespace

bool Project::hasLabels() const
{
    return m_database
        ->attempt([&] {
            QSqlQuery query = m_database->run(u"SELECT 1 FROM labels LIMIT 1"_s);
            return nextRow(query);
        })
        .value_or(false);
}

Result<Marks> Project::labels(TaskId taskId) const
{
    return m_database->attempt([&] {
        const SourceTable sources(*m_database);
        Marks marks;
        QSqlQuery query = m_database->run(
            u"SELECT source, path, label, origin, boxes FROM labels WHERE question = ? AND NOT orphan"_s,
            {std::to_underlying(taskId)});
        while (nextRow(query)) {
            marks.insert(itemIn(query, sources), markIn(query));
        }
        return marks;
    });
}

Result<> Project::setLabels(const QMap<TaskId, QList<LabelChange>>& changes)
{
    assertThat(!changes.contains(TaskId::Sort), "Sort's labels belong to its classes");
    return m_database->transaction([&] {
        for (const auto& [taskId, ofTask] : changes.asKeyValueRange()) {
            writeLabelRows(*m_database, taskId, ofTask);
        }
        sealLabels(*m_database);
    });
}

Result<QList<StoredLabel>> Project::storedLabels() const
{
    return m_database->attempt([&] {
        const SourceTable sources(*m_database);
        QList<StoredLabel> labels;
        QSqlQuery query =
            m_database->run(u"SELECT source, path, label, origin, boxes, hash, question, "
                            "orphan, rowid, checksum FROM labels"_s);
        while (nextRow(query)) {
            labels << StoredLabel{{itemIn(query, sources), markIn(query),
                                   ContentHash::fromBytes(query.value(5).toByteArray())},
                                  static_cast<TaskId>(query.value(6).toInt()),
                                  query.value(7).toBool(),
                                  query.value(8).toLongLong(),
                                  query.value(9).toLongLong()};
        }
        return labels;
    });
}

Result<> Project::amendLabels(const QList<StoredLabel>& labels)
{
    if (labels.isEmpty()) {
        return {};
    }
    return m_database->transaction([&] {
        SourceTable sources(*m_database);
        QList<QVariantList> leaving;
        QList<QVariantList> arriving;
        for (const StoredLabel& label : labels) {
            leaving << QVariantList{label.row, label.checksum};
            if (!label.orphan) {
                const auto place = sources.placeFor(label.item);
                arriving << QVariantList{place.source, place.path, label.hash.toByteArray(),
                                         label.row};
            }
        }
        // All leave their places first, since two pictures may have swapped names.
        m_database->runEach(kMakeOrphan + u" WHERE rowid = ? AND checksum = ?"_s, leaving);
        m_database->runEach(
            u"UPDATE OR IGNORE labels SET source = ?, path = ?, hash = ?, orphan = 0 "
            "WHERE rowid = ? AND checksum IS NULL"_s,
            arriving);
        sealLabels(*m_database);
    });
}

Result<> Project::forgetOrphans()
{
    return m_database->transaction([&] { m_database->run(u"DELETE FROM labels WHERE orphan"_s); });
}

Result<std::optional<StoredAudit>> Project::audit(TaskId taskId) const
{
    const auto read = [&](QSqlQuery&& row) -> Result<std::optional<StoredAudit>> {
        if (!row.next() || m_damagedRuns.contains(row.value(0).toLongLong())) {
            return std::nullopt;
        }
        QCborArray lists = QCborValue::fromCbor(row.value(1).toByteArray()).toArray();
        if (lists.size() < 2) {
            return m_database->damaged(u"an audit cannot be read"_s);
        }
        StoredAudit stored{row.value(0).toLongLong(), {{}, imagesFrom(lists.takeFirst())}};
        std::ranges::transform(lists, std::back_inserter(stored.plan.strata), imagesFrom);
        return stored;
    };
    return m_database
        ->attempt([&] {
            return m_database->run(u"SELECT run, plan FROM audits WHERE question = ?"_s,
                                   {std::to_underlying(taskId)});
        })
        .and_then(read);
}

Result<> Project::setAudit(TaskId taskId, const StoredAudit& audit)
{
    QCborArray lists;
    lists.append(toCbor(audit.plan.checks));
    for (const auto& stratum : audit.plan.strata) {
        lists.append(toCbor(stratum));
    }
    return m_database->transaction([&] {
        m_database->run(u"REPLACE INTO audits VALUES (?, ?, ?)"_s,
                        {std::to_underlying(taskId), audit.run, lists.toCborValue().toCbor()});
    });
}

Result<> Project::endAudit(TaskId taskId)
{
    const int id = std::to_underlying(taskId);
    return m_database->transaction([&] {
        m_database->run(u"DELETE FROM audits WHERE question = ?"_s, {id});
        m_database->run(
            u"UPDATE labels SET origin = ?, checksum = NULL WHERE question = ? AND origin = ?"_s,
            {int{std::to_underlying(Origin::Review)}, id, int{std::to_underlying(Origin::Audit)}});
        sealLabels(*m_database);
    });
}

} // namespace kindred
