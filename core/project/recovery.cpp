#include "project/recovery.h"

#include "base/errors.h"
#include "base/words.h"
#include "platform/files.h"
#include "project/checksums.h"
#include "project/integrity.h"
#include "project/schema.h"

#include <QFile>
#include <QFileInfo>
#include <QScopeGuard>
#include <QSqlRecord>
#include <QUuid>
#include <Qt>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

/// A higher number for a run comes from damage.
constexpr qint64 kMaxRunId = 100'000;

/// `rows` is a table's name and any condition. They are all read before any is written, so that
/// others can write to `from` meanwhile. Returns how many there were.
qsizetype copyRows(const Database& from, const Database& to, const QString& rows,
                   const QString& onConflict = u"REPLACE"_s)
{
    QList<QVariantList> values;
    QSqlQuery query = from.run(u"SELECT * FROM "_s + rows);
    const int columns = query.record().count();
    // `to` may be of a later format, with more columns.
    QStringList names;
    for (int column = 0; column < columns; ++column) {
        names << query.record().fieldName(column);
    }
    while (nextRow(query)) {
        QVariantList& row = values.emplaceBack();
        for (int column = 0; column < columns; ++column) {
            row << query.value(column);
        }
    }
    to.runEach(u"INSERT OR %1 INTO %2 (%3) VALUES (%4)"_s.arg(
                   onConflict, rows.section(u' ', 0, 0), names.join(u','),
                   QStringList(columns, u"?"_s).join(u',')),
               values);
    return values.size();
}

Result<> copyLabelsAndSettings(const Database& from, const Database& to, int format)
{
    TRY(createSchema(to, format));
    return to.transaction([&] {
        // Labels go first, so that a source that is added meanwhile is not missed.
        for (const QString& table : {u"labels"_s, u"sources"_s, u"concepts"_s, u"settings"_s}) {
            copyRows(from, to, table);
        }
    });
}

/// Returns the runs that could not be read. A failure to write is no such loss.
Result<QList<qint64>> copyRuns(const Database& from, const Database& to)
{
    qint64 last = 0;
    for (const QString& sql :
         {u"SELECT max(id) FROM runs"_s, u"SELECT max(run) FROM run_parts"_s}) {
        last =
            std::max(last, from.attempt([&] { return from.value(sql).toLongLong(); }).value_or(0));
    }
    QList<qint64> lost;
    for (qint64 id = 1; id <= std::min(last, kMaxRunId); ++id) {
        bool headless = false;
        const auto copied = to.transaction([&] {
            const qsizetype parts = copyRows(from, to, u"run_parts WHERE run = %1"_s.arg(id));
            headless = copyRows(from, to, u"runs WHERE id = %1"_s.arg(id)) == 0 && parts > 0;
            copyRows(from, to, u"audits WHERE run = %1"_s.arg(id));
            if (headless) {
                to.run(u"DELETE FROM run_parts WHERE run = ?"_s, {id});
            }
        });
        if (!copied && messageOf(copied.error()).contains("disk"_L1) &&
            copied.error().kind != Error::Kind::Damaged) {
            return passOn(copied);
        }
        if (!copied || headless) {
            lost << id;
        }
    }
    return lost;
}

/// Rows that cannot be read are left out, a stretch at a time. A watch then scores those files
/// again.
void copyWatches(const Database& from, const Database& to)
{
    constexpr qint64 kStretch = 1000;
    constexpr qint64 kMaxRowId = 1'000'000'000;
    for (const QString& table : {u"watches"_s, u"arrivals"_s, u"watch_trails"_s, u"watch_events"_s,
                                 u"accepted_changes"_s}) {
        const qint64 last =
            from.attempt(
                    [&] { return from.value(u"SELECT max(rowid) FROM "_s + table).toLongLong(); })
                .value_or(0);
        for (qint64 first = 1; first <= std::min(last, kMaxRowId); first += kStretch) {
            std::ignore = to.transaction([&] {
                copyRows(from, to,
                         u"%1 WHERE rowid BETWEEN %2 AND %3"_s.arg(table).arg(first).arg(
                             first + kStretch - 1));
            });
        }
    }
}

/// Differs whenever the labels do.
QVariant digestOfLabels(const Database& database)
{
    return database.value(u"SELECT sum(checksum) FROM labels"_s);
}

/// `wish`, with a number after it if a file has that name.
QString freeName(const QString& wish)
{
    QString name = wish;
    for (int number = 2; QFileInfo::exists(name); ++number) {
        name = wish + QString::number(number);
    }
    return name;
}

/// Empty if there is none.
QString newestSoundBackup(const QString& project)
{
    for (const QString& path : backupsOf(project)) {
        const Database backup(path, Database::Access::Peek);
        if (formatOf(backup).and_then(
                [&](int format) { return checkLabelsAndSettings(backup, format); })) {
            return path;
        }
    }
    return {};
}

/// Adds what is newer than a backup. Whatever cannot be read stays as the backup has it. Returns
/// how many labels were sound.
qsizetype addSoundRows(const Database& damaged, const Database& restored)
{
    for (const QString& table : {u"sources"_s, u"concepts"_s}) {
        std::ignore =
            restored.transaction([&] { copyRows(damaged, restored, table, u"IGNORE"_s); });
    }
    std::ignore = restored.transaction([&] { copyRows(damaged, restored, u"settings"_s); });
    qsizetype sound = 0;
    const auto copied = restored.transaction([&] {
        QStringList unsound;
        for (const qint64 row : damagedLabelsIn(damaged)) {
            unsound << QString::number(row);
        }
        sound = copyRows(damaged, restored,
                         u"labels WHERE rowid NOT IN (%1)"_s.arg(unsound.join(u',')));
        if (!damagedLabelsIn(restored).isEmpty()) {
            throw std::runtime_error("the folders differ from the backup's");
        }
    });
    return copied ? sound : 0;
}

} // namespace

QString partialName(const QString& path)
{
    return path + u'.' + QUuid::createUuid().toString(QUuid::Id128);
}

QStringList backupsOf(const QString& project)
{
    return {project + u".backup"_s, project + u".backup2"_s};
}

Result<> backUp(const Database& project)
{
    const QStringList backups = backupsOf(project.path());
    const auto digest = project.attempt([&] { return digestOfLabels(project); });
    const auto unchanged = [&] {
        const Database newest(backups.first(), Database::Access::Peek);
        const auto backedUp = newest.attempt([&] { return digestOfLabels(newest); });
        return backedUp && *backedUp == *digest;
    };
    if (!digest || (QFileInfo::exists(backups.first()) ? unchanged() : digest->isNull())) {
        return digest.transform([](const QVariant&) {});
    }
    const QString partial = partialName(backups.first());
    const auto tidy = qScopeGuard([&] { QFile::remove(partial); });
    const auto write = [&]() -> Result<> {
        const Database backup(partial, Database::Access::Write, project.path());
        TRY(copyLabelsAndSettings(project, backup, kProjectFormat));
        return checkLabelsAndSettings(backup, kProjectFormat);
    };
    Result<> written = write();
    if (written) {
        // There may be no earlier one.
        std::ignore = replaceFile(backups.first(), backups.last());
        written = replaceFile(partial, backups.first());
    }
    return written ? written
                   : fail("The labels could not be backed up. %1", messageOf(written.error()));
}

Result<> keepFormerBackup(const QString& project)
{
    const QString backup = newestSoundBackup(project);
    if (backup.isEmpty()) {
        return {};
    }
    const auto kept = replaceFile(backup, freeName(project + u".former"_s));
    if (kept) {
        QFile::remove(backupsOf(project).last());
    }
    return kept;
}

QDateTime backupTime(const QString& project)
{
    return QFileInfo(newestSoundBackup(project)).lastModified();
}

Result<QList<qint64>> salvage(const Database& damaged, int format, const QString& target)
{
    const Database sound(target, Database::Access::Write, damaged.path());
    TRY(copyLabelsAndSettings(damaged, sound, format));
    copyWatches(damaged, sound);
    return copyRuns(damaged, sound);
}

Result<QString> replaceDamaged(const QString& project, const QString& sound)
{
    QString kept = freeName(project + u".damaged"_s);
    if (QFile original(project); !original.copy(kept)) {
        return fail("Cannot write %1: %2.", kept, original.errorString());
    }
    TRY(replaceFile(sound, project));
    return kept;
}

Result<QString> restoreProject(const QString& project)
{
    const QString backup = newestSoundBackup(project);
    if (backup.isEmpty()) {
        return fail("%1 has no sound backup beside it.", project);
    }
    const QString partial = partialName(project);
    const auto tidy = qScopeGuard([&] { QFile::remove(partial); });
    if (QFile source(backup); !source.copy(partial)) {
        return fail("Cannot write beside %1: %2.", project, source.errorString());
    }
    const auto fill = [&]() -> Result<QString> {
        const Database damaged(project, Database::Access::Peek);
        const Database restored(partial, Database::Access::Write, project);
        TRY(migrate(restored));
        const qsizetype own = addSoundRows(damaged, restored);
        copyWatches(damaged, restored);
        TRY(copyRuns(damaged, restored));
        return restored.attempt([&] {
            const qint64 labels = restored.value(u"SELECT count(*) FROM labels"_s).toLongLong();
            const qint64 runs =
                restored.value(u"SELECT count(*) FROM runs WHERE complete"_s).toLongLong() -
                damagedRunsIn(restored).size();
            return u"The project has %1 and %2 again. Of the labels, %3 came from the backup of %4."_s
                .arg(countText(labels, u"label"_s), countText(std::max<qint64>(runs, 0), u"run"_s),
                     countText(labels - own),
                     QFileInfo(backup).lastModified().toString(u"yyyy-MM-dd hh:mm"_s));
        });
    };
    TRY_ASSIGN(const QString& summary, fill());
    if (QFileInfo(project).size() == 0) {
        TRY(replaceFile(partial, project));
        return summary;
    }
    TRY_ASSIGN(const QString kept, replaceDamaged(project, partial));
    return u"%1 The damaged file is kept as %2."_s.arg(summary, kept);
}

} // namespace kindred
