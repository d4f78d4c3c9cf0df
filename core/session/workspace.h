#pragma once

#include "dataset/truth.h"
#include "report/findings.h"
#include "report/outputs.h"
#include "session/auditor.h"
#include "session/explorer.h"
#include "session/folderwatch.h"
#include "session/gallerysnapshot.h"
#include "session/labelbackup.h"
#include "session/recallgoal.h"
#include "session/retrainer.h"
#include "session/thumbnails.h"

namespace kindred {

/// The open project and all the work on it: what the window shows, without the window. It lives on
/// the GUI thread. A change is in the project file before it shows here.
class Workspace : public QObject {
    Q_OBJECT

public:
    /// `methods` must outlive this.
    explicit Workspace(const MethodRegistry& methods, QObject* parent = nullptr);
    ~Workspace() override;

    /// A project file, or a folder, which starts an untitled project.
    Result<> open(const QString& path);
    /// Starts an untitled project on a bundled sample, with its examples and truth.
    Result<> openSample(Task task);
    /// Moves an untitled project to `path`, or goes on in a copy of a named one.
    Result<> saveAs(const QString& path);

    /// Saves what is only on screen, before the project is left: the ranking, and a backup of the
    /// labels.
    Result<> saveWork();

    /// Empty while no project is open.
    QString projectPath() const;
    bool isUntitled() const;

    /// Starts an untitled project if none is open.
    Result<> addFolder(const QString& path);
    Result<> removeFolder(const QString& root);
    void rescan();
    /// As `kindred::relink`. The project then opens anew.
    Result<> relink(const QString& root, const QString& folder);

    /// Each question has its own labels, settings, truth, runs and audit. All below are the current
    /// one's.
    TaskId taskId() const { return m_taskId; }
    Task task() const { return taskOf(m_taskId); }
    Result<> setTaskId(TaskId taskId);
    /// For Find, the concept that was last current.
    Result<> setTask(Task task);

    Result<QList<Concept>> concepts() const;
    /// It becomes the current question, with the encoder of the last concept.
    Result<> addConcept(const QString& name);
    Result<> renameConcept(const QString& name);

    /// As `LabelBook::set`, with the audit's images kept to the audit.
    Result<> setLabels(const Marks& changes) { return m_book.set(m_auditor.claim(changes)); }

    /// What a run would be asked just now.
    LearnRequest request() const;
    /// The same, or what the person must do first.
    Result<LearnRequest> readyRequest() const;
    /// Runs the task on a snapshot of the pool and the labels. `mostStep` is as in `Steering`.
    Result<> run(int mostStep = std::numeric_limits<int>::max());
    /// Makes a new run that is the shown one up to the round being looked at.
    Result<> resume(Onward onward);

    const RunSettings& settings() const { return m_settings; }
    /// The device, the preparation and the task are the workspace's own, whatever `settings` says.
    Result<> setSettings(RunSettings settings);
    /// It serves every question.
    Result<> setPreparation(const Preparation& preparation);

    const TruthSource& truthSource() const { return m_truthSource; }
    const Labels& truth() const { return m_truth; }
    Result<> setTruth(const TruthSource& source);

    GallerySnapshot snapshot() const;
    /// Whether a pass over the images takes longer than a frame, and so belongs in the quiet lane.
    bool isLarge() const { return m_pool.imageCount() > kMaxImagesInFrame || m_runs.isLarge(); }

    /// Of the run on show, to export.
    Result<Findings> findings() const;
    /// As `checkTargets`, for the project's files and folders.
    Result<> checkExport(const ExportRequest& request) const;
    /// Notes that labels came from this list, so that no export replaces it.
    Result<> rememberList(const QString& file);

    /// Scores `folder` with a saved model, as one batch or as one for each subfolder. The folder
    /// joins the pool. The runs go to Drift, or to a concept that is named after the model.
    Result<> apply(const QString& model, const QString& folder, bool bySubfolder);

    /// Whether any work is under way, or about to start.
    bool busy() const { return m_jobs.busy() || m_retrainer.waiting() || m_auditor.waiting(); }

    const MethodRegistry& methods() const { return *m_methods; }
    FileHashes& hashes() { return m_hashes; }
    JobRunner& jobs() { return m_jobs; }
    ThumbnailSupply& thumbnails() { return m_thumbnails; }
    FolderWatch& watch() { return m_watch; }
    Pool& pool() { return m_pool; }
    const Pool& pool() const { return m_pool; }
    Runs& runs() { return m_runs; }
    const Runs& runs() const { return m_runs; }
    LabelBook& book() { return m_book; }
    const LabelBook& book() const { return m_book; }
    Explorer& explorer() { return m_explorer; }
    const Explorer& explorer() const { return m_explorer; }
    Auditor& auditor() { return m_auditor; }
    const Auditor& auditor() const { return m_auditor; }
    RecallGoal& recallGoal() { return m_recallGoal; }
    Retrainer& retrainer() { return m_retrainer; }
    const Retrainer& retrainer() const { return m_retrainer; }

Q_SIGNALS:
    /// Another project is open.
    void opened();
    /// Another question is current, or the same in another project.
    void taskChanged();
    void conceptRenamed();
    void settingsChanged();
    /// The same project has another file.
    void moved();
    void labelsChanged();
    void truthChanged();
    /// One of the pool's folders has gone, or has no images any more.
    void folderMissing(const QString& root, const QString& message);
    /// Something went wrong in the background.
    void problem(const QString& message);

private:
    Result<> adopt(const Project& project);
    Result<> loadTask(TaskId taskId);
    Result<> syncPool();
    /// Takes in the labels, runs and folders that another process has written to the project.
    void followOthers();
    /// Records the value range that the images have called for.
    void keepRange(std::optional<ValueRange> range);
    Result<Labels> loadTruth(const TruthSource& source);
    void onScanFailed(const QString& root, const QString& message);

    const MethodRegistry* m_methods;
    FileHashes m_hashes;
    JobRunner m_jobs;
    ThumbnailSupply m_thumbnails{m_jobs.smallPool()};
    Pool m_pool;
    FolderWatch m_watch{m_jobs, m_pool, m_hashes};
    Runs m_runs;
    LabelBook m_book;
    LabelBackup m_backup{m_jobs};
    Explorer m_explorer;
    Auditor m_auditor;
    RecallGoal m_recallGoal{m_jobs, m_runs, m_auditor};
    Retrainer m_retrainer;
    std::optional<Project> m_project;
    QTimer m_othersTimer;
    std::optional<qint64> m_othersVersion;
    TaskId m_taskId = TaskId::FirstConcept;
    TaskId m_lastConcept = TaskId::FirstConcept;
    RunSettings m_settings;
    TruthSource m_truthSource;
    Labels m_truth;
    /// Folders that were added and have yet to show images. One that proves empty is taken out
    /// again, while an older one that is missing stays: its disk may be unplugged.
    QStringList m_newFolders;
};

} // namespace kindred
