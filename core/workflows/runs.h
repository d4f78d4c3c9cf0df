#pragma once

#include "project/project.h"
#include "workflows/learn.h"
#include "workflows/pool.h"
#include "workflows/runfacts.h"

namespace kindred {

/// The runs of an open project: the one under way, the one on show, and the earlier ones.
class Runs : public QObject {
    Q_OBJECT

public:
    /// All must outlive this and its jobs.
    Runs(JobRunner& jobs, FileHashes& hashes, const MethodRegistry& methods, Pool& pool);

    /// Drops the last project's run, stopping it if need be, and shows this one's newest for
    /// `task`.
    Result<> setProject(const Project& project, Task task);
    /// The same project is now in another file.
    void followProject(const Project& project) { m_project = project; }

    /// The result is saved, then shown.
    Result<> start(const LearnRequest& request);
    bool running() const { return m_job != 0; }

    /// The task's runs, newest first, with their summaries alone.
    const QList<Run>& history() const { return m_history; }
    Result<> show(qint64 id);
    /// Null before the first run.
    const Run* shown() const { return m_shown ? &*m_shown : nullptr; }
    /// The run that is training, else the one on show.
    const Run* latest() const { return m_live ? &*m_live : shown(); }

    /// The shown run's images, best first, without those that it skipped.
    const QStringList& ranked() const { return m_ranked; }
    /// An image's place in `ranked()`, or -1.
    qsizetype rankOf(const QString& path) const { return m_ranks.value(path, -1); }
    double scoreAt(qsizetype rank) const { return m_scores[rank]; }
    /// The index in the shown run's images.
    qsizetype imageAt(qsizetype rank) const { return m_images[rank]; }

    /// Whether the shown run has rounds to go back to.
    bool hasRounds() const { return m_shown && m_shown->history.rounds().size() > 1; }
    /// The one of them that is being looked at. It starts as the one that the result comes from.
    qsizetype round() const { return m_round; }
    void setRound(qsizetype round);

    /// Moves the shown run's threshold. `saveThreshold` writes it to the project.
    void setThreshold(double threshold);
    Result<> saveThreshold();

Q_SIGNALS:
    void runningChanged();
    /// `latest()` has a new step. At most once every 40 ms.
    void stepped();
    void shownChanged();
    void thresholdChanged();
    void roundChanged();
    /// A run has ended, and is now the one on show.
    void finished();
    void problem(const QString& message);

private:
    Result<> loadHistory();
    void collectStep();
    void end(const Result<Run>& result);
    void setShown(std::optional<Run> run);

    JobRunner* m_jobs;
    FileHashes* m_hashes;
    const MethodRegistry* m_methods;
    Pool* m_pool;
    std::optional<Project> m_project;
    Task m_task = Task::Find;
    JobRunner::Id m_job = 0;
    std::shared_ptr<Mailbox<std::optional<Run>>> m_steps;
    std::optional<Run> m_live;
    std::optional<Run> m_shown;
    QList<Run> m_history;
    QStringList m_ranked;
    QList<double> m_scores;
    QList<qsizetype> m_images;
    qsizetype m_round = 0;
    QHash<QString, qsizetype> m_ranks;
};

} // namespace kindred
