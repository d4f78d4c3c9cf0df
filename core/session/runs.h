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
    /// Whether the run under way leaves the embedding to the pool.
    bool isOfPool() const { return m_ofPool; }
    /// Whether a run waits for the pool to be embedded.
    bool waiting() const { return running() && m_ofPool && m_pool->embedding(); }

    /// The result is shown, with any threshold that a person has set, and not saved: its id is 0.
    void retrain(LearnRequest request);
    bool retraining() const { return m_retrain.active(); }
    /// Whether the run on show is about to give way to another. The scheduler says so.
    bool stale() const { return m_stale; }
    void setStale(bool stale);

    /// Saves the run on show, if that is a retrain. Blocks.
    Result<> keep();
    /// The same, but a large run is saved in the background. `then` is called once, and gets a stop
    /// if another task has become current meanwhile.
    void keepThen(std::function<void(const Result<>&)> then);
    /// Waits for a run that is being saved in the background, or saves it here if that has yet to
    /// start.
    Result<> finishSaving();

    /// The question's runs, newest first.
    const QList<RunSummary>& history() const { return m_history; }
    /// Takes in those that another process has added.
    Result<> refreshHistory();
    Result<Run> load(qint64 id) const { return m_project->run(id); }
    /// The same, to be called on any thread.
    std::function<Result<Run>()> loader(qint64 id) const;
    /// A large run shows a moment later. A failure comes as a `problem`.
    void show(qint64 id);
    Result<> rename(qint64 id, const QString& name);
    /// If it is on show, the newest of the others takes its place.
    Result<> remove(qint64 id);
    /// Whether a person went back to the run on show, and so wants it as it is.
    bool wasChosen() const { return m_chosen; }
    /// A run of Sort is shown as a Find of the class with this name.
    void setFocus(const QString& name);

    /// Null before the first run.
    const Run* shown() const { return m_shown.items.isEmpty() ? nullptr : &m_shown.run; }
    /// The run that is training, else the one on show.
    const Run* latest() const { return m_live ? &*m_live : shown(); }

    const Ranking& ranking() const { return m_shown; }
    /// The shown run's images, best first, without those that it skipped.
    const IndexedList<Rank, ItemId>& ranked() const { return m_shown.items; }
    bool isLarge() const { return ranked().size() > kMaxImagesInFrame; }
    /// Not valid for an image that is not in `ranked()`.
    Rank rankOf(ItemId item) const { return m_shown.ranks.value(item); }
    double scoreAt(Rank rank) const { return m_shown.scores[rank]; }
    ImageIndex imageAt(Rank rank) const { return m_shown.images[rank]; }
    /// How many of `ranked()` reach the threshold.
    qsizetype aboveThreshold() const { return m_shown.aboveThreshold(); }

    /// Whether the shown run has rounds to go back to.
    bool hasRounds() const { return m_shown.run.history.rounds().size() > 1; }
    /// The one of them that is being looked at. It starts as the one that the result comes from.
    qsizetype round() const { return m_round; }
    void setRound(qsizetype round);

    /// Moves the shown run's threshold. `saveThreshold` writes it to the project, with the run if
    /// need be, which for a large one happens in the background.
    void setThreshold(double threshold);
    Result<> saveThreshold();

Q_SIGNALS:
    void runningChanged();
    /// Comes just before a run's job is queued.
    void aboutToRun();
    void staleChanged(bool stale);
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
    /// `chosen` is as in `wasChosen`.
    void showStored(qint64 id, bool chosen);
    void keepInBackground();
    Result<> adoptSaved(Saving& saving);
    void collectStep();
    void end(const Result<Ranking>& result);
    void complain(const Error& error);
    void setShown(Ranking ranking);
    Result<> storeThreshold(qint64 id);

    FileHashes* m_hashes;
    const MethodRegistry* m_methods;
    Pool* m_pool;
    std::optional<Project> m_project;
    TaskId m_taskId = TaskId::FirstConcept;
    LatestJob m_job;
    LatestJob m_retrain;
    LatestJob m_keeping;
    LatestJob m_loading;
    /// Those who wait for `m_saving`.
    QList<std::function<void(const Result<>&)>> m_afterSaving;
    std::shared_ptr<Saving> m_saving;
    std::shared_ptr<Mailbox<std::optional<Run>>> m_steps;
    std::optional<Run> m_live;
    Ranking m_shown;
    QString m_focus;
    QList<RunSummary> m_history;
    qsizetype m_round = 0;
    bool m_ofPool = false;
    bool m_chosen = false;
    bool m_stale = false;
};

} // namespace kindred
