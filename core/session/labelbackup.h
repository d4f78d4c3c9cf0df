#pragma once

#include "session/latestjob.h"

namespace kindred {

/// Backs up the open project's labels in the background: when it opens, and soon after each change.
class LabelBackup : public QObject {
    Q_OBJECT

public:
    /// `jobs` must outlive this.
    explicit LabelBackup(JobRunner& jobs);

    void setProject(const QString& path);
    void noteChange();
    /// Does now what a change is waiting for.
    Result<> finish();

Q_SIGNALS:
    void problem(const QString& message);

private:
    /// A project that can only be read needs no backup, so a failure is told only after a change.
    void start(bool afterChange);

    LatestJob m_job;
    QString m_path;
    QTimer m_pause;
};

} // namespace kindred
