#include "project/project.h"

#include "base/errors.h"
#include "base/log.h"
#include "platform/paths.h"
#include "project/checksums.h"
#include "project/integrity.h"
#include "project/runformat.h"
#include "project/runparts.h"
#include "project/sourcetable.h"
#include "results/sortresults.h"

#include <QJsonDocument>
#include <QSet>
#include <Qt>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

/// Frees the room of runs whose writing was cut off: this one, and those of long ago. A newer one
/// may be another process's.
void dropIncomplete(const Database& database, qint64 id)
{
    const QString which =
        u"SELECT id FROM runs WHERE NOT complete AND checksum IS NULL AND (id = ? OR "
        "iif(json_valid(summary), json_extract(summary, '$.started'), '') < date('now', '-7 days'))"_s;
    database.run(u"DELETE FROM run_parts WHERE run IN (%1)"_s.arg(which), {id});
    database.run(u"DELETE FROM runs WHERE id IN (%1)"_s.arg(which), {id});
}

/// `row` holds id, threshold and summary.
RunSummary summaryFrom(const QSqlQuery& row)
{
    RunSummary run = decodeSummary(row.value(2).toByteArray());
    run.id = row.value(0).toLongLong();
    run.threshold = row.value(1).toDouble();
    return run;
}

} // namespace

std::optional<qint64> Project::othersVersion() const
{
    const auto wait = [this](int milliseconds) {
        return m_database->attempt(
            [&] { m_database->run(u"PRAGMA busy_timeout = %1"_s.arg(milliseconds)); });
    };
    const auto version = wait(0).and_then([this] {
        return m_database->attempt(
            [this] { return m_database->value(u"PRAGMA data_version"_s).toLongLong(); });
    });
    return wait(Database::kWaitMilliseconds) && version ? std::optional(*version) : std::nullopt;
}

Result<QStringList> Project::folders() const
{
    return m_database->attempt([&] {
        QStringList roots;
        QSqlQuery query = m_database->run(u"SELECT root FROM sources WHERE in_pool ORDER BY id"_s);
        while (nextRow(query)) {
            roots << query.value(0).toString();
        }
        return roots;
    });
}

Result<> Project::addFolder(const QString& root)
{
    TRY_ASSIGN(const QStringList& present, folders());
    if (isInsideAny(root, present)) {
        return {};
    }
    return m_database->transaction([&] {
        for (const QString& old : present) {
            if (isInside(old, root)) {
                m_database->run(u"UPDATE sources SET in_pool = 0 WHERE root = ?"_s, {old});
            }
        }
        m_database->run(u"INSERT INTO sources (root, in_pool) VALUES (?, 1) "
                        "ON CONFLICT (root) DO UPDATE SET in_pool = 1"_s,
                        {root});
    });
}

Result<> Project::removeFolder(const QString& root)
{
    return m_database->transaction(
        [&] { m_database->run(u"UPDATE sources SET in_pool = 0 WHERE root = ?"_s, {root}); });
}

Result<QList<RunSummary>> Project::runs() const
{
    return m_database->attempt([&] {
        QList<RunSummary> runs;
        QSqlQuery query = m_database->run(
            u"SELECT id, threshold, summary FROM runs WHERE complete ORDER BY id DESC"_s);
        while (nextRow(query)) {
            if (!m_damagedRuns.contains(query.value(0).toLongLong())) {
                runs << summaryFrom(query);
            }
        }
        return runs;
    });
}

Result<Run> Project::run(qint64 id) const
{
    if (m_damagedRuns.contains(id)) {
        return fail("Run %1 of %2 is damaged, and has been set aside.", QString::number(id),
                    path());
    }
    return m_database->attempt([&] {
        QSqlQuery row = m_database->run(
            u"SELECT id, threshold, summary, model FROM runs WHERE id = ? AND complete"_s, {id});
        if (!nextRow(row)) {
            throw std::runtime_error("it has no run " + std::to_string(id));
        }
        if (!runHasItsSeals(*m_database, id)) {
            throw std::runtime_error("run " + std::to_string(id) + " is malformed");
        }
        Run run{summaryFrom(row), {}};
        decodeModels(row.value(3).toByteArray(), run);
        readRunParts(*m_database, run);
        if (!isConsistent(run)) {
            throw std::runtime_error("run " + std::to_string(id) + " is malformed");
        }
        return run.isSort() ? withoutFocus(std::move(run)) : run;
    });
}

Result<qint64> Project::addRun(const Run& run)
{
    qint64 id = 0;
    const Result<> written = m_database->transaction([&] {
        id =
            m_database
                ->run(
                    u"INSERT INTO runs (complete, threshold, summary, model) VALUES (0, ?, json_set(?, '$.sealed', json('true')), ?)"_s,
                    {run.threshold, QString::fromUtf8(encodeSummary(run)),
                     sealed(encodeModels(run))})
                .lastInsertId()
                .toLongLong();
    });
    const auto complete = [&] {
        const SourceTable sources(*m_database);
        // A label made before its file was read has no hash yet.
        QSet<ItemId> unhashed;
        QSqlQuery query = m_database->run(u"SELECT source, path FROM labels WHERE hash IS NULL"_s);
        while (nextRow(query)) {
            unhashed << ItemId::of(
                sources.absolute({query.value(0).toLongLong(), query.value(1).toString()}));
        }
        for (const RunImage& image :
             unhashed.isEmpty() ? QList<RunImage>() : run.picks + run.images) {
            if (unhashed.contains(image.item)) {
                for (const auto& place : sources.placesOf(image.item)) {
                    m_database->run(
                        u"UPDATE labels SET hash = ?, checksum = NULL WHERE source = ? AND path = ? AND hash IS NULL"_s,
                        {image.hash.toByteArray(), place.source, place.path});
                }
            }
        }
        m_database->run(u"UPDATE runs SET complete = 1 WHERE id = ?"_s, {id});
        sealLabels(*m_database);
        sealRuns(*m_database);
        dropIncomplete(*m_database, id);
    };
    TRY(written);
    auto finished = writeRunParts(*m_database, id, run);
    finished = finished ? m_database->transaction(complete) : finished;
    if (!finished) {
        std::ignore = m_database->transaction([&] { dropIncomplete(*m_database, id); });
        return passOn(finished);
    }
    qCInfo(logProject) << "Added run" << id << "to" << path();
    return id;
}

Result<> Project::setThreshold(qint64 run, double threshold)
{
    return m_database->transaction([&] {
        m_database->run(u"UPDATE runs SET threshold = ?, checksum = NULL WHERE id = ?"_s,
                        {threshold, run});
        sealRuns(*m_database);
    });
}

Result<> Project::setClassThreshold(qint64 run, qsizetype index, double threshold)
{
    return m_database->transaction([&] {
        m_database->run(
            u"UPDATE runs SET summary = json_set(summary, ?, json(?)), checksum = NULL WHERE id = ?"_s,
            {u"$.sort.classes[%1].threshold"_s.arg(index), QString::number(threshold, 'g', 17),
             run});
        sealRuns(*m_database);
    });
}

Result<> Project::renameRun(qint64 run, const QString& name)
{
    if (name.simplified().size() > kMaxNameLength) {
        return misuse("A run's name has at most %1 characters.", QString::number(kMaxNameLength));
    }
    return m_database->transaction([&] {
        m_database->run(
            u"UPDATE runs SET summary = json_set(summary, '$.name', ?), checksum = NULL WHERE id = ? AND complete"_s,
            {name.simplified(), run});
        sealRuns(*m_database);
    });
}

void Project::eraseRuns(const QString& condition, const QVariantList& values)
{
    m_database->run(
        u"DELETE FROM run_parts WHERE run IN (SELECT id FROM runs WHERE %1)"_s.arg(condition),
        values);
    // The empty row keeps the number taken, since reports and scripts refer to runs by it.
    m_database->run(
        u"UPDATE runs SET complete = 0, checksum = NULL, summary = '{}', model = x'' WHERE "_s +
            condition,
        values);
}

Result<> Project::deleteRun(qint64 run)
{
    TRY_ASSIGN(const QVariant audit, m_database->attempt([&] {
        return m_database->value(u"SELECT 1 FROM audits WHERE run = ?"_s, {run});
    }));
    if (audit.isValid()) {
        return fail("The open audit was drawn from run %1. End the audit first.",
                    QString::number(run));
    }
    qCInfo(logProject) << "Deleting run" << run << "of" << path();
    return m_database->transaction([&] { eraseRuns(u"id = ?"_s, {run}); });
}

Result<TaskId> Project::taskId() const
{
    return setting(u"question"_s).transform([](const QByteArray& stored) {
        return stored.isEmpty() ? TaskId::FirstConcept : static_cast<TaskId>(stored.toInt());
    });
}

Result<> Project::setTaskId(TaskId taskId)
{
    return setSetting(u"question"_s, QByteArray::number(std::to_underlying(taskId)));
}

Result<RunSettings> Project::runSettings(TaskId taskId) const
{
    TRY_ASSIGN(const QByteArray stored, setting(settingFor(taskId)));
    return settingsFrom(QJsonDocument::fromJson(stored).object(), taskOf(taskId));
}

Result<> Project::setRunSettings(TaskId taskId, const RunSettings& settings)
{
    return setSetting(settingFor(taskId),
                      QJsonDocument(toJson(settings)).toJson(QJsonDocument::Compact));
}

Result<Preparation> Project::preparation() const
{
    return setting(u"preparation"_s).transform([](const QByteArray& stored) {
        return Preparation::from(QJsonDocument::fromJson(stored).object());
    });
}

Result<> Project::setPreparation(const Preparation& preparation)
{
    return setSetting(u"preparation"_s,
                      QJsonDocument(preparation.toJson()).toJson(QJsonDocument::Compact));
}

Result<QByteArray> Project::setting(const QString& name) const
{
    return m_database->attempt([&] {
        return m_database->value(u"SELECT value FROM settings WHERE name = ?"_s, {name})
            .toByteArray();
    });
}

Result<> Project::setSetting(const QString& name, const QByteArray& value)
{
    return m_database->transaction([&] {
        m_database->run(u"REPLACE INTO settings VALUES (?, ?)"_s, {name, QString::fromUtf8(value)});
    });
}

} // namespace kindred
