#pragma once

#include "session/latestjob.h"
#include "session/pool.h"

namespace kindred {

/// Keeps a pool in step with its folders. It looks at them again whenever the work pauses, which
/// unlike the kernel's notifications also serves network disks and any number of folders.
class FolderWatch : public QObject {
    Q_OBJECT

public:
    /// All must outlive this.
    FolderWatch(JobRunner& jobs, Pool& pool, FileHashes& hashes);

Q_SIGNALS:
    /// The pool has taken them in.
    void changed(const Changes& changes);

private:
    void reset();
    void look();
    void take(const QList<FolderState>& states);
    /// A pause that leaves looking a small share of the time.
    void wait(std::chrono::nanoseconds least = {});

    JobRunner* m_jobs;
    Pool* m_pool;
    FileHashes* m_hashes;
    LatestJob m_job;
    QTimer m_timer;
    /// From the last look. Empty before the first.
    QList<FolderState> m_states;
};

} // namespace kindred
