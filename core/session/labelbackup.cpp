#include "session/labelbackup.h"

#include "base/errors.h"
#include "project/project.h"
#include "project/recovery.h"

#include <QFile>

namespace kindred {
namespace {

constexpr std::chrono::seconds kBackupPause(30);

Result<> backUp(const QString& path)
{
    return Project::reopen(path).and_then(&Project::backUp);
}

} // namespace

LabelBackup::LabelBackup(JobRunner& jobs) : m_job(jobs, JobRunner::Lane::Watch)
{
    m_pause.setSingleShot(true);
    m_pause.callOnTimeout(this, [this] { start(true); });
}

void LabelBackup::setProject(const QString& path)
{
    m_path = path;
    m_pause.stop();
    start(false);
}

void LabelBackup::noteChange()
{
    // The first labels of a project get their backup at once.
    if (!m_pause.isActive()) {
        m_pause.start(QFile::exists(backupsOf(m_path).first()) ? kBackupPause
                                                               : std::chrono::seconds(1));
    }
}

void LabelBackup::start(bool afterChange)
{
    m_job.start<void>([path = m_path](const Job&) { return backUp(path); },
                      [this, afterChange](const Result<>& done) {
                          if (!done && afterChange) {
                              Q_EMIT problem(messageOf(done.error()));
                          }
                      });
}

Result<> LabelBackup::finish()
{
    const bool due = m_pause.isActive() || m_job.active();
    m_pause.stop();
    m_job.drop();
    return due ? backUp(m_path) : Result<>();
}

} // namespace kindred
