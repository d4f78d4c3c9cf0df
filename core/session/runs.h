#pragma once

#include "pipeline/apply.h"
#include "pipeline/learn.h"
#include "project/project.h"
#include "results/ranking.h"
#include "session/latestjob.h"
#include "session/pool.h"

namespace kindred {

/// Past this many images, a pass over them takes longer than a frame.
constexpr qsizetype kMaxImagesInFrame = 20'000;

/// The runs of an open project: the one under way, the one on show, and the earlier ones.
class Runs : public QObject {
    Q_OBJECT

public:
    /// All must outlive this and its jobs.
    Runs(JobRunner& jobs, FileHashes& hashes, const MethodRegistry& methods, Pool& pool);

    /// Drops the last project's run, stopping it if need be, and shows this one's newest for
    /// `taskId`.
    Result<> setProject(const Project& project, TaskId taskId);
    /// The same project is now in another file.
    void followProject(const Project& project) { m_project = project; }

    /// The result is saved, then shown. A run that is `ofPool`, with the pool's images and encoder,
    /// lets the pool do the embedding, so that there is something to show meanwhile.
    Result<> start(const LearnRequest& request, bool ofPool = false);
    /// Saves a run for each batch, and shows the last. A project is open, and no run under way.
    void start(const ApplyRequest& request);
    bool running() const { return m_job.active(); }
    /// Whether the run is such a one, and the pool is still at it.
    bool waiting() const { return running() && m_ofPool && m_pool->embedding(); }

    /// The result is shown, with any threshold that a person has set, and not saved: its id is 0.
    void retrain(LearnRequest request);
    bool retraining() const { return m_retrain.active(); }
    /// Saves the run on show, if it is such a one.
    Result<> keep();
    /// Waits for a run that is being saved in the background, or saves it here if that has yet to
    /// start.
    Result<> finishSaving();

    /// The question's runs, newest first, with their summaries alone.
    const QList<Run>& history() const { return m_history; }
    /// Takes in those that another process has added.
    Result<> refreshHistory();
    Result<Run> load(qint64 id) const { return m_project->run(id); }
    Result<> show(qint64 id);
    /// Whether a person went back to the run on show, and so wants it as it is.
    bool wasChosen() const { return m_chosen; }
    /// Null before the first run.
    const Run* shown() const { return m_shown.paths.isEmpty() ? nullptr : &m_shown.run; }
    /// The run that is training, else the one on show.
    const Run* latest() const { return m_live ? &*m_live : shown(); }

    const Ranking& ranking() const { return m_shown; }
    /// The shown run's images, best first, without those that it skipped.
    const QStringList& ranked() const { return m_shown.paths; }
    bool isLarge() const { return ranked().size() > kMaxImagesInFrame; }
    /// An image's place in `ranked()`, or -1.
    qsizetype rankOf(const QString& path) const { return m_shown.ranks.value(path, -1); }
    double scoreAt(qsizetype rank) const { return m_shown.scores[rank]; }
    /// The index in the shown run's images.
    qsizetype imageAt(qsizetype rank) const { return m_shown.images[rank]; }
    /// How many of `ranked()` reach the threshold.
    qsizetype aboveThreshold() const { return m_shown.aboveThreshold(); }

    /// Whether the shown run has rounds to go back to.
    bool hasRounds() const { return m_shown.run.history.rounds().size() > 1; }
    /// The one of them that is being looked at. It starts as the one that the result comes from.
    qsizetype round() const { return m_round; }
    void setRound(qsizetype round);

    /// Moves the shown run's threshold. `saveThreshold` writes it to the project, with the run if
    /// need be, which for a `large` one happens in the background.
    void setThreshold(double threshold);
    Result<> saveThreshold(bool large = false);

Q_SIGNALS:
    void runningChanged();
    /// `latest()` has a new step. At most once every 40 ms.
    void stepped();
    void shownChanged();
    void historyChanged();
    void thresholdChanged();
    void roundChanged();
    /// A run has ended, and is now the one on show.
    void finished();
    /// An earlier run was put on show.
    void wentBack();
    /// A retrain has ended. If it was not stopped and did not fail, it is on show.
    void retrained(bool shown);
    void problem(const QString& message);

private:
    struct Saving;

    Result<> loadHistory();
    void launch(std::function<Result<Ranking>(const Job&)> work, bool ofPool);
    void keepInBackground();
    void collectStep();
    void end(const Result<Ranking>& result);
    void complain(const Error& error);
    void setShown(Ranking ranking);

    JobRunner* m_jobs;
    FileHashes* m_hashes;
    const MethodRegistry* m_methods;
    Pool* m_pool;
    std::optional<Project> m_project;
    TaskId m_taskId = TaskId::FirstConcept;
    LatestJob m_job;
    LatestJob m_retrain;
    LatestJob m_keeping;
    std::shared_ptr<Saving> m_saving;
    std::shared_ptr<Mailbox<std::optional<Run>>> m_steps;
    std::optional<Run> m_live;
    Ranking m_shown;
    QList<Run> m_history;
    qsizetype m_round = 0;
    bool m_ofPool = false;
    bool m_chosen = false;
};

} // namespace kindred
