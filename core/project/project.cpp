#include "project/project.h"

#include "base/locations.h"
#include "project/runformat.h"
#include "project/runparts.h"

#include <QFileInfo>
#include <QJsonDocument>
#include <QSet>
#include <QUuid>

#include <filesystem>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

/// "Kndr".
constexpr int kApplicationId = 0x4B6E6472;
constexpr int kFormatVersion = 1;

constexpr auto kSchema = R"(
CREATE TABLE sources (id INTEGER PRIMARY KEY, root TEXT NOT NULL UNIQUE, in_pool INTEGER NOT NULL);
CREATE TABLE labels (
    question INTEGER NOT NULL, source INTEGER NOT NULL REFERENCES sources, path TEXT NOT NULL,
    hash BLOB, label INTEGER NOT NULL, origin INTEGER NOT NULL,
    PRIMARY KEY (source, path, question));
CREATE TABLE concepts (question INTEGER PRIMARY KEY, name TEXT NOT NULL);
INSERT INTO concepts VALUES (1, 'Concept 1');
CREATE TABLE audits (
    question INTEGER PRIMARY KEY, run INTEGER NOT NULL REFERENCES runs, plan BLOB NOT NULL);
CREATE TABLE runs (
    id INTEGER PRIMARY KEY, complete INTEGER NOT NULL, threshold REAL NOT NULL,
    summary TEXT NOT NULL, model BLOB NOT NULL);
CREATE TABLE run_parts (
    run INTEGER NOT NULL REFERENCES runs, kind TEXT NOT NULL, first INTEGER NOT NULL,
    items BLOB NOT NULL, PRIMARY KEY (run, kind, first));
CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT))"_L1;

void createSchema(const Database& database)
{
    // Another process may have got here first.
    if (database.value(u"SELECT count(*) FROM sqlite_schema"_s).toInt() > 0) {
        return;
    }
    for (const QString& statement : QString(kSchema).split(u';')) {
        database.run(statement);
    }
    database.run(u"PRAGMA application_id = %1"_s.arg(kApplicationId));
    database.run(u"PRAGMA user_version = %1"_s.arg(kFormatVersion));
}

/// `row` holds id, threshold and summary.
Run summaryFrom(const QSqlQuery& row)
{
    Run run = decodeSummary(row.value(2).toByteArray());
    run.id = row.value(0).toLongLong();
    run.threshold = row.value(1).toDouble();
    return run;
}

} // namespace

Project::Project(const QString& path)
    : m_database(std::make_shared<Database>(QFileInfo(path).absoluteFilePath()))
{
}

Result<Project> Project::open(const QString& path)
{
    if (!QFileInfo(path).isFile()) {
        return fail("The project %1 does not exist.", path);
    }
    Project project(path);
    const Database& database = *project.m_database;
    const auto header = database.attempt([&] {
        database.run(u"PRAGMA synchronous = EXTRA"_s);
        return std::pair(database.value(u"PRAGMA application_id"_s).toInt(),
                         database.value(u"PRAGMA user_version"_s).toInt());
    });
    if (!header) {
        return passOn(header);
    }
    if (header->first != kApplicationId) {
        return fail("%1 is not a Kindred project.", path);
    }
    if (header->second > kFormatVersion) {
        return fail("%1 was made by a newer Kindred. Update Kindred to open it.", path);
    }
    return project;
}

Result<Project> Project::openOrCreate(const QString& path)
{
    if (QFileInfo(path).size() == 0) {
        const Project empty(path);
        const auto made = empty.m_database->transaction([&] { createSchema(*empty.m_database); });
        if (!made) {
            return passOn(made);
        }
    }
    return open(path);
}

QString Project::path() const
{
    return m_database->path();
}

Result<> Project::copyTo(const QString& target) const
{
    const QString partial = target + u'.' + QUuid::createUuid().toString(QUuid::Id128);
    const auto copied =
        m_database->attempt([&] { m_database->run(u"VACUUM INTO ?"_s, {partial}); });
    std::error_code error;
    if (copied) {
        std::filesystem::rename(partial.toStdString(), target.toStdString(), error);
    }
    QFile::remove(partial);
    if (!copied || error) {
        return fail("Cannot write %1. %2", target,
                    QString::fromStdString(copied ? error.message() : copied.error().message));
    }
    return {};
}

Result<QStringList> Project::folders() const
{
    return m_database->attempt([&] {
        QStringList roots;
        QSqlQuery query = m_database->run(u"SELECT root FROM sources WHERE in_pool ORDER BY id"_s);
        while (query.next()) {
            roots << query.value(0).toString();
        }
        return roots;
    });
}

Result<> Project::addFolder(const QString& root)
{
    return folders().and_then([&](const QStringList& present) -> Result<> {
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
    });
}

Result<> Project::removeFolder(const QString& root)
{
    return m_database->transaction(
        [&] { m_database->run(u"UPDATE sources SET in_pool = 0 WHERE root = ?"_s, {root}); });
}

Result<QList<Run>> Project::runs() const
{
    return m_database->attempt([&] {
        QList<Run> runs;
        QSqlQuery query = m_database->run(
            u"SELECT id, threshold, summary FROM runs WHERE complete ORDER BY id DESC"_s);
        while (query.next()) {
            runs << summaryFrom(query);
        }
        return runs;
    });
}

Result<Run> Project::run(qint64 id) const
{
    return m_database->attempt([&] {
        QSqlQuery row = m_database->run(
            u"SELECT id, threshold, summary, model FROM runs WHERE id = ? AND complete"_s, {id});
        if (!row.next()) {
            throw std::runtime_error("it has no run " + std::to_string(id));
        }
        Run run = summaryFrom(row);
        run.model = decodeModel(row.value(3).toByteArray());
        readRunParts(*m_database, run);
        return run;
    });
}

Result<qint64> Project::addRun(const Run& run)
{
    qint64 id = 0;
    const Result<> written = m_database->transaction([&] {
        id =
            m_database
                ->run(
                    u"INSERT INTO runs (complete, threshold, summary, model) VALUES (0, ?, ?, ?)"_s,
                    {run.threshold, QString::fromUtf8(encodeSummary(run)), encodeModel(run.model)})
                .lastInsertId()
                .toLongLong();
    });
    const auto complete = [&] {
        const SourceTable sources(*m_database);
        // A label made before its file was read has no hash yet.
        QSet<QString> unhashed;
        QSqlQuery query = m_database->run(u"SELECT source, path FROM labels WHERE hash IS NULL"_s);
        while (query.next()) {
            unhashed << sources.absolute({query.value(0).toLongLong(), query.value(1).toString()});
        }
        for (const RunImage& image : run.picks + run.images) {
            if (unhashed.contains(image.path)) {
                for (const auto& place : sources.placesOf(image.path)) {
                    m_database->run(u"UPDATE labels SET hash = ? WHERE source = ? AND path = ?"_s,
                                    {image.hash, place.source, place.path});
                }
            }
        }
        m_database->run(u"UPDATE runs SET complete = 1 WHERE id = ?"_s, {id});
    };
    return written.and_then([&] { return writeRunParts(*m_database, id, run); })
        .and_then([&] { return m_database->transaction(complete); })
        .transform([&] { return id; });
}

Result<> Project::setThreshold(qint64 run, double threshold)
{
    return m_database->transaction([&] {
        m_database->run(u"UPDATE runs SET threshold = ? WHERE id = ?"_s, {threshold, run});
    });
}

Question Project::question() const
{
    const QByteArray stored = setting(u"question"_s).value_or("");
    return stored.isEmpty() ? Question::FirstConcept : static_cast<Question>(stored.toInt());
}

Result<> Project::setQuestion(Question question)
{
    return setSetting(u"question"_s, QByteArray::number(std::to_underlying(question)));
}

Preparation Project::preparation() const
{
    return Preparation::from(
        QJsonDocument::fromJson(setting(u"preparation"_s).value_or("")).object());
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
