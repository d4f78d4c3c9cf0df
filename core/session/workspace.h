#pragma once

#include "session/learningprogress.h"
#include "session/scheduler.h"
#include "session/watchsession.h"
#include "session/wordsearch.h"

namespace kindred {

/// What the window shows, without the window: the open project, its current task and the scheduler.
/// It has the commands that concern them all. It lives on the GUI thread.
class Workspace : public QObject {
    Q_OBJECT

public:
    /// `methods` must outlive this.
    explicit Workspace(const MethodRegistry& methods, QObject* parent = nullptr);
    ~Workspace() override;

    /// A project file, or a folder, which starts an untitled project.
    Result<> open(const QString& path);
    /// Starts an untitled project that is named after `folder`, and has no images.
    Result<> openEmpty(const QString& folder);
    /// Starts an untitled project on a bundled sample, with its examples and truth.
    Result<> openSample(Task task);
    /// Starts an untitled project if none is open.
    Result<> addFolder(const QString& path);
    /// Moves an untitled project to `path`, or goes on in a copy of a named one. A large one is
    /// copied in the background.
    Result<> saveAs(const QString& path);
    /// Saves what is only on screen, before the project is left: the ranking, and a backup of the
    /// labels.
    Result<> saveWork();
    /// As `kindred::relink`. The project then opens anew.
    Result<> relink(const QString& root, const QString& folder);
    /// Scores `folder` with a saved model, as one batch or as one for each subfolder. The folder
    /// joins the pool. The runs go to Drift, to Sort, or to a concept that is named after the
    /// model.
    Result<> apply(const QString& model, const QString& folder, bool bySubfolder);

    /// Whether any work is under way, or about to start.
    bool busy() const
    {
        return project().jobs().busy() || m_scheduler.waiting() || m_session.auditor().waiting();
    }

    ProjectSession& project() const { return m_session.project(); }
    TaskSession& session() { return m_session; }
    const TaskSession& session() const { return m_session; }
    WordSearch& wordSearch() { return m_wordSearch; }
    const LearningProgress& progress() const { return m_progress; }
    WatchSession& watch() { return m_watch; }
    const WatchSession& watch() const { return m_watch; }
    Scheduler& scheduler() { return m_scheduler; }
    const Scheduler& scheduler() const { return m_scheduler; }

Q_SIGNALS:
    /// The same project has another file.
    void moved();
    /// Something went wrong in the background.
    void problem(const QString& message);

private:
    Result<> adopt(const Project& project);
    /// Goes on in the copy that `saveAs` has made.
    Result<> moveTo(const QString& path);
    /// Takes in the labels, runs, folders and features that another process has written.
    Result<> followOthers();
    void complain(const Result<>& result);

    ProjectSession m_project;
    TaskSession m_session;
    Scheduler m_scheduler{m_session};
    WordSearch m_wordSearch{m_session};
    WatchSession m_watch{m_session};
    LearningProgress m_progress{m_session};
    LatestJob m_copying{m_project.jobs(), JobRunner::Lane::Files};
    QTimer m_othersTimer;
};

} // namespace kindred
