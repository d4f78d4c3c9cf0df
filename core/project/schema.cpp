#include "project/schema.h"

#include "base/errors.h"
#include "project/checksums.h"

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

/// "Kndr".
constexpr int kApplicationId = 0x4B6E6472;

/// Each format's statements start from the one before, and new files take the same steps as old
/// ones. So a step that has been released never changes.
constexpr std::array<QLatin1StringView, kProjectFormat> kSteps{
    R"(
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
CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT))"_L1,
    R"(
CREATE TABLE new_labels (
    question INTEGER NOT NULL, source INTEGER NOT NULL REFERENCES sources, path TEXT NOT NULL,
    hash BLOB, label INTEGER NOT NULL, origin INTEGER NOT NULL,
    orphan INTEGER NOT NULL DEFAULT 0, checksum INTEGER,
    PRIMARY KEY (source, path, question, orphan));
INSERT INTO new_labels SELECT *, 0, NULL FROM labels;
DROP TABLE labels;
ALTER TABLE new_labels RENAME TO labels;
CREATE INDEX unsealed_labels ON labels (checksum) WHERE checksum IS NULL;
ALTER TABLE runs ADD COLUMN checksum INTEGER)"_L1,
    "ALTER TABLE labels ADD COLUMN boxes TEXT"_L1,
    R"(
CREATE TABLE watches (
    id INTEGER PRIMARY KEY, folder TEXT NOT NULL, model TEXT NOT NULL, model_id TEXT NOT NULL,
    revision INTEGER NOT NULL, state BLOB NOT NULL);
CREATE TABLE arrivals (
    id INTEGER PRIMARY KEY, watch INTEGER NOT NULL REFERENCES watches, file TEXT NOT NULL,
    size INTEGER NOT NULL, modified INTEGER NOT NULL, fragment TEXT, problem TEXT, number INTEGER,
    first_of_group INTEGER, score REAL, p_value REAL, flagged INTEGER, classes TEXT, evidence REAL,
    flagged_so_far INTEGER);
CREATE INDEX arrivals_by_file ON arrivals (watch, file, modified, size);
CREATE INDEX arrivals_by_number ON arrivals (watch, number);
CREATE TABLE watch_trails (
    watch INTEGER NOT NULL REFERENCES watches, folder TEXT NOT NULL, trail BLOB NOT NULL,
    PRIMARY KEY (watch, folder));
CREATE TABLE watch_events (
    id INTEGER PRIMARY KEY AUTOINCREMENT, watch INTEGER NOT NULL REFERENCES watches,
    reported INTEGER NOT NULL, event TEXT NOT NULL);
CREATE INDEX events_to_report ON watch_events (watch, reported);
CREATE TABLE accepted_changes (
    id INTEGER PRIMARY KEY, watch INTEGER NOT NULL REFERENCES watches, images BLOB NOT NULL))"_L1};

void takeSteps(const Database& database, int target)
{
    for (int format = database.value(u"PRAGMA user_version"_s).toInt(); format < target; ++format) {
        for (const QString& statement : QString(kSteps.at(format)).split(u';')) {
            database.run(statement);
        }
        database.run(u"PRAGMA user_version = %1"_s.arg(format + 1));
    }
}

} // namespace

Result<int> formatOf(const Database& database)
{
    TRY_ASSIGN(const auto header, database.attempt([&] {
        return std::pair(database.value(u"PRAGMA application_id"_s).toInt(),
                         database.value(u"PRAGMA user_version"_s).toInt());
    }));
    const auto [application, format] = header;
    if (application != kApplicationId || format < 1) {
        return fail("%1 is not a Kindred project.", database.path());
    }
    if (format > kProjectFormat) {
        return fail("%1 was made by a newer Kindred. Update Kindred to open it.", database.path());
    }
    return format;
}

Result<> createSchema(const Database& database, int format)
{
    return database.transaction([&] {
        if (database.value(u"SELECT count(*) FROM sqlite_schema"_s).toInt() == 0) {
            database.run(u"PRAGMA application_id = %1"_s.arg(kApplicationId));
            takeSteps(database, format);
        }
    });
}

Result<> migrate(const Database& database)
{
    return database.transaction([&] {
        takeSteps(database, kProjectFormat);
        sealLabels(database);
        sealRuns(database);
    });
}

} // namespace kindred
