#include "project/project.h"

#include "base/locations.h"
#include "project/runformat.h"
#include "project/sourcetable.h"

#include <QCborArray>
#include <QFileInfo>
#include <QThread>
#include <QUuid>

#include <filesystem>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

/// "Kndr".
constexpr int kApplicationId = 0x4B6E6472;
constexpr int kFormatVersion = 1;
constexpr qsizetype kChunkImages = 8192;

constexpr auto kSchema = R"(
CREATE TABLE sources (id INTEGER PRIMARY KEY, root TEXT NOT NULL UNIQUE, in_pool INTEGER NOT NULL);
CREATE TABLE labels (
    source INTEGER NOT NULL REFERENCES sources, path TEXT NOT NULL, hash BLOB,
    label INTEGER NOT NULL, PRIMARY KEY (source, path));
CREATE TABLE runs (
    id INTEGER PRIMARY KEY, complete INTEGER NOT NULL, threshold REAL NOT NULL,
    summary TEXT NOT NULL, model BLOB NOT NULL);
CREATE TABLE run_images (
    run INTEGER NOT NULL REFERENCES runs, first INTEGER NOT NULL, images BLOB NOT NULL,
    PRIMARY KEY (run, first));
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

QByteArray encodeImages(const Run& run, qsizetype first, SourceTable& sources)
{
    QCborArray rows;
    for (qsizetype i = first; i < std::min(first + kChunkImages, run.images.size()); ++i) {
        const RunImage& image = run.images[i];
        const auto place = sources.placeFor(image.path);
        rows << QCborArray{place.source,  place.path,    image.hash,
                           run.logits[i], image.problem, image.picked};
    }
    return rows.toCborValue().toCbor(QCborValue::UseFloat);
}

void decodeImages(const QByteArray& chunk, const SourceTable& sources, Run& run)
{
    for (const QCborValue row : QCborValue::fromCbor(chunk).toArray()) {
        run.images << RunImage{sources.absolute({row[0].toInteger(), row[1].toString()}),
                               row[2].toByteArray(), row[4].toString(), row[5].toBool()};
        run.logits << static_cast<float>(row[3].toDouble());
    }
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
        if (std::ranges::any_of(present, [&](const QString& old) { return isInside(root, old); })) {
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

Result<Labels> Project::labels() const
{
    return m_database->attempt([&] {
        const SourceTable sources(*m_database);
        Labels labels;
        QSqlQuery query = m_database->run(u"SELECT source, path, label FROM labels"_s);
        while (query.next()) {
            labels.insert(
                sources.absolute({query.value(0).toLongLong(), query.value(1).toString()}),
                query.value(2).toBool() ? Label::Positive : Label::Negative);
        }
        return labels;
    });
}

Result<> Project::setLabels(const QList<LabelChange>& changes)
{
    return m_database->transaction([&] {
        SourceTable sources(*m_database);
        for (const LabelChange& change : changes) {
            for (const auto& place : sources.placesOf(change.path)) {
                m_database->run(u"DELETE FROM labels WHERE source = ? AND path = ?"_s,
                                {place.source, place.path});
            }
            if (change.label != Label::None) {
                const auto place = sources.placeFor(change.path);
                m_database->run(
                    u"INSERT INTO labels VALUES (?, ?, ?, ?)"_s,
                    {place.source, place.path, change.hash, int{std::to_underlying(change.label)}});
            }
        }
    });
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
        const SourceTable sources(*m_database);
        QSqlQuery chunks =
            m_database->run(u"SELECT images FROM run_images WHERE run = ? ORDER BY first"_s, {id});
        while (chunks.next()) {
            decodeImages(chunks.value(0).toByteArray(), sources, run);
        }
        return run;
    });
}

Result<qint64> Project::addRun(const Run& run)
{
    qint64 id = 0;
    Result<> written = m_database->transaction([&] {
        id =
            m_database
                ->run(
                    u"INSERT INTO runs (complete, threshold, summary, model) VALUES (0, ?, ?, ?)"_s,
                    {run.threshold, QString::fromUtf8(encodeSummary(run)), encodeModel(run.model)})
                .lastInsertId()
                .toLongLong();
    });
    for (qsizetype first = 0; written && first < run.images.size(); first += kChunkImages) {
        written = m_database->transaction([&] {
            SourceTable sources(*m_database);
            m_database->run(u"INSERT INTO run_images VALUES (?, ?, ?)"_s,
                            {id, first, encodeImages(run, first, sources)});
        });
        // SQLite has no queue: a waiting writer polls, and needs a gap to get in.
        QThread::msleep(25);
    }
    const auto complete = [&] {
        const SourceTable sources(*m_database);
        for (const RunImage& pick : run.picks) {
            for (const auto& place : sources.placesOf(pick.path)) {
                m_database->run(u"UPDATE labels SET hash = ? WHERE source = ? AND path = ?"_s,
                                {pick.hash, place.source, place.path});
            }
        }
        m_database->run(u"UPDATE runs SET complete = 1 WHERE id = ?"_s, {id});
    };
    return written.and_then([&] { return m_database->transaction(complete); }).transform([&] {
        return id;
    });
}

Result<> Project::setThreshold(qint64 run, double threshold)
{
    return m_database->transaction([&] {
        m_database->run(u"UPDATE runs SET threshold = ? WHERE id = ?"_s, {threshold, run});
    });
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
