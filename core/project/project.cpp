#include "project/project.h"

#include "base/locations.h"
#include "project/runformat.h"
#include "project/runparts.h"
#include "project/soundness.h"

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

struct Header {
    int application = 0;
    int version = 0;
};

Result<Header> headerOf(const Database& database)
{
    return database.attempt([&] {
        return Header{database.value(u"PRAGMA application_id"_s).toInt(),
                      database.value(u"PRAGMA user_version"_s).toInt()};
    });
}

Result<> checkOwn(const Header& header, const QString& path)
{
    if (header.application != kApplicationId || header.version < 1) {
        return fail("%1 is not a Kindred project.", path);
    }
    if (header.version > kFormatVersion) {
        return fail("%1 was made by a newer Kindred. Update Kindred to open it.", path);
    }
    return {};
}

QString partialName(const QString& path)
{
    return path + u'.' + QUuid::createUuid().toString(QUuid::Id128);
}

/// Frees the room of runs whose writing was cut off: this one, and those of long ago. A newer one
/// may be another process's.
void dropIncomplete(const Database& database, qint64 id)
{
    const QString which = u"SELECT id FROM runs WHERE NOT complete AND (id = ? OR "
                          "json_extract(summary, '$.started') < date('now', '-7 days'))"_s;
    database.run(u"DELETE FROM run_parts WHERE run IN (%1)"_s.arg(which), {id});
    database.run(u"DELETE FROM runs WHERE id IN (%1)"_s.arg(which), {id});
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

Result<Project> Project::reopen(const QString& path)
{
    if (!QFileInfo(path).isFile()) {
        return fail("The project %1 does not exist.", path);
    }
    // An ordinary connection would finish whatever another program has left undone in its file.
    if (const auto header =
            headerOf(Database(QFileInfo(path).absoluteFilePath(), Database::Access::Peek))) {
        if (const auto own = checkOwn(*header, path); !own) {
            return passOn(own);
        }
    }
    Project project(path);
    const Database& database = *project.m_database;
    return headerOf(database)
        .and_then([&](const Header& header) { return checkOwn(header, path); })
        .and_then([&] {
            return database.attempt([&] { database.run(u"PRAGMA synchronous = EXTRA"_s); });
        })
        .transform([&] { return project; });
}

Result<Project> Project::open(const QString& path)
{
    return reopen(path).and_then([](const Project& project) {
        return checkSound(*project.m_database).transform([&] { return project; });
    });
}

Result<Project> Project::openOrCreate(const QString& path)
{
    if (QFileInfo(path).size() > 0) {
        return open(path);
    }
    // A new one appears whole, and never in place of another process's.
    const QString fresh = QFileInfo::exists(path) ? path : partialName(path);
    const auto made = [&] {
        const Database database(QFileInfo(fresh).absoluteFilePath());
        return database.transaction([&] { createSchema(database); });
    }();
    if (fresh != path && !(made && QFile::rename(fresh, path))) {
        QFile::remove(fresh);
    }
    return made ? open(path) : fail("%1", messageOf(made.error()).replace(fresh, path));
}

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

QString Project::path() const
{
    return m_database->path();
}

Result<> Project::copyTo(const QString& target) const
{
    const QString partial = partialName(target);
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
        if (!isConsistent(run)) {
            throw std::runtime_error("run " + std::to_string(id) + " is malformed");
        }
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
                    u"INSERT INTO runs (complete, threshold, summary, model) VALUES (0, ?, json_set(?, '$.sealed', json('true')), ?)"_s,
                    {run.threshold, QString::fromUtf8(encodeSummary(run)),
                     sealed(encodeModel(run.model))})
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
        dropIncomplete(*m_database, id);
    };
    return written.and_then([&] { return writeRunParts(*m_database, id, run); })
        .and_then([&] { return m_database->transaction(complete); })
        .transform([&] { return id; })
        .transform_error([&](Error error) {
            if (written) {
                std::ignore = m_database->transaction([&] { dropIncomplete(*m_database, id); });
            }
            return error;
        });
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
