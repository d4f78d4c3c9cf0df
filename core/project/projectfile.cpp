// The part of Project that opens, creates and copies its file.

#include "project/project.h"

#include "base/errors.h"
#include "base/log.h"
#include "platform/files.h"
#include "project/checksums.h"
#include "project/integrity.h"
#include "project/recovery.h"
#include "project/relink.h"
#include "project/schema.h"

#include <QFile>
#include <QFileInfo>
#include <QScopeGuard>
#include <QTemporaryDir>
#include <Qt>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

/// Reading more than this would hold up the window, and a large project is nearly all old runs.
constexpr qint64 kMaxBytesReadWhole = 32 << 20;

QString damagedRunNotice(qint64 run)
{
    return u"Run %1 is damaged, and has been set aside. Your labels are whole."_s.arg(run);
}

} // namespace

Project::Project(const QString& file, const QString& path)
    : m_database(std::make_shared<Database>(file, Database::Access::Write, path))
{
}

Result<std::pair<Project, int>> Project::connect(const QString& path)
{
    const QString file = QFileInfo(path).absoluteFilePath();
    if (const QFileInfo info(file); info.size() == 0 && backupTime(file).isValid()) {
        return Database(file, Database::Access::Peek)
            .damaged(info.exists() ? u"it is empty"_s : u"its file is missing"_s);
    }
    if (!QFileInfo(file).isFile()) {
        return fail("The project %1 does not exist.", path);
    }
    // An ordinary connection would finish whatever another program has left undone in its file.
    if (const Database peek(file, Database::Access::Peek);
        peek.attempt([&] { peek.value(u"PRAGMA application_id"_s); })) {
        TRY(formatOf(peek));
    }
    const Project project(file, file);
    const Database& database = *project.m_database;
    TRY_ASSIGN(int format, formatOf(database));
    return database.attempt([&] {
        database.run(u"PRAGMA synchronous = EXTRA"_s);
        return std::pair(project, format);
    });
}

Result<Project> Project::reopen(const QString& path)
{
    return connect(path).and_then([&](const std::pair<Project, int>& opened) -> Result<Project> {
        return opened.second == kProjectFormat
                   ? Result<Project>(opened.first)
                   : fail("The project %1 is open only to be read.", path);
    });
}

Result<> Project::moveToCopy(int format, bool damaged, bool inPlace)
{
    const QString original = path();
    const auto folder = inPlace ? nullptr : std::make_shared<QTemporaryDir>();
    const QString copy = inPlace ? partialName(original) : folder->filePath(u"copy"_s);
    const auto lost = damaged ? salvage(*m_database, format, copy)
                              : copyTo(copy).transform([] { return QList<qint64>(); });
    const auto kept = lost.and_then(
        [&](const QList<qint64>&) { return inPlace ? replaceDamaged(original, copy) : QString(); });
    if (!kept) {
        QFile::remove(copy);
        return passOn(kept);
    }
    *this = Project(inPlace ? original : copy, original);
    m_workFolder = folder;
    std::ranges::transform(*lost, std::back_inserter(m_notices), damagedRunNotice);
    if (inPlace) {
        m_notices
            << u"The project had damaged pages, and was made again from the sound ones. The damaged file is kept as %1."_s
                   .arg(*kept);
    }
    return m_database->attempt([&] { m_database->run(u"PRAGMA synchronous = EXTRA"_s); });
}

Result<> Project::setDamagedRunsAside(bool readAll)
{
    return m_database->attempt([&] {
        m_damagedRuns = damagedRunsIn(*m_database, readAll);
        std::ranges::transform(m_damagedRuns, std::back_inserter(m_notices), damagedRunNotice);
    });
}

bool Project::passesQuickCheck() const
{
    const auto opensOn = taskId();
    const auto isSound = [&] {
        const QVariant newest = m_database->value(
            u"SELECT max(id) FROM runs WHERE complete AND json_extract(summary, '$.question') = ?"_s,
            {std::to_underlying(*opensOn)});
        return runHasItsSeals(*m_database, newest.toLongLong());
    };
    return QFileInfo(path()).size() > kMaxBytesReadWhole && opensOn &&
           m_database->attempt(isSound).value_or(false);
}

Result<Project> Project::open(const QString& path, Access access)
{
    TRY_ASSIGN(auto opened, connect(path));
    Project& project = opened.first;
    const int format = opened.second;
    TRY(checkLabelsAndSettings(*project.m_database, format));
    const bool readAll = !project.passesQuickCheck();
    const bool damaged = readAll && !pagesFit(*project.m_database);
    const bool old = format < kProjectFormat;
    const QFileInfo file(project.path());
    const bool inPlace =
        access == Access::Write && file.isWritable() && QFileInfo(file.path()).isWritable();
    if (damaged || (!inPlace && (old || hasMovedWithItsFolders(project)))) {
        TRY(project.moveToCopy(format, damaged, inPlace));
    }
    if (old) {
        TRY(migrate(*project.m_database));
    }
    TRY(project.setDamagedRunsAside(readAll));
    if (inPlace || project.m_workFolder) {
        followOwnMove(project);
    }
    // What was written to a working copy would be lost without a word.
    TRY(project.m_database->attempt(
        [&] { project.m_database->run(u"PRAGMA query_only = %1"_s.arg(inPlace ? 0 : 1)); }));
    qCInfo(logProject) << "Opened" << project.path() << "of format" << format;
    return project;
}

Result<Project> Project::openOrCreate(const QString& path)
{
    const QFileInfo info(path);
    if (info.size() > 0 || (info.exists() && backupTime(info.absoluteFilePath()).isValid())) {
        return open(path);
    }
    TRY(keepFormerBackup(info.absoluteFilePath()));
    // A new one appears whole, and never in place of another process's.
    const QString fresh = info.exists() ? path : partialName(path);
    const auto made =
        createSchema(Database(QFileInfo(fresh).absoluteFilePath(), Database::Access::Write, path));
    if (fresh != path && !(made && QFile::rename(fresh, path))) {
        QFile::remove(fresh);
    }
    return made.and_then([&] { return open(path); });
}

QString Project::path() const
{
    return m_database->path();
}

QString Project::workingFile() const
{
    return m_workFolder ? m_workFolder->filePath(u"copy"_s) : path();
}

Result<> Project::backUp() const
{
    return kindred::backUp(*m_database);
}

Result<> Project::copyTo(const QString& target) const
{
    TRY(keepFormerBackup(target));
    const QString partial = partialName(target);
    const auto tidy = qScopeGuard([&] { QFile::remove(partial); });
    const auto copied = m_database->attempt([&] {
        // SQLite counts making a copy as writing.
        const QString restore =
            u"PRAGMA query_only = "_s + m_database->value(u"PRAGMA query_only"_s).toString();
        m_database->run(u"PRAGMA query_only = 0"_s);
        const auto guard = qScopeGuard(
            [&] { std::ignore = m_database->attempt([&] { m_database->run(restore); }); });
        m_database->run(u"VACUUM INTO ?"_s, {partial});
    });
    return copied ? replaceFile(partial, target)
                  : fail("Cannot write %1. %2", target, messageOf(copied.error()));
}

} // namespace kindred
