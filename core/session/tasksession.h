#pragma once

#include "dataset/truth.h"
#include "report/findings.h"
#include "session/auditor.h"
#include "session/gallerysnapshot.h"
#include "session/heatmaps.h"
#include "session/projectsession.h"
#include "session/recallgoal.h"

namespace kindred {

/// The current concept or reference of the open project, or its Sort, with its labels, settings,
/// truth, runs and audit. It lives on the GUI thread. A change is in the project file before it
/// shows here.
class TaskSession : public QObject {
    Q_OBJECT

public:
    /// Both must outlive this.
    TaskSession(ProjectSession& project, const MethodRegistry& methods);

    /// Takes up a task of a project that has just been opened.
    Result<> begin(TaskId taskId);
    /// The same project is now in another file.
    void followProject();

    TaskId taskId() const { return m_taskId; }
    Task task() const { return taskOf(m_taskId); }
    /// Sort's task is Find, of the class in focus.
    bool sorts() const { return m_taskId == TaskId::Sort; }
    /// Empty in Sort, and while no project is open.
    QString taskName() const;
    Result<> setTaskId(TaskId taskId);
    /// Goes to the concept, or the reference, that was last current.
    Result<> setTask(Task task);
    /// These act on the current kind of task. A new one becomes current, and keeps the encoder.
    Result<QList<NamedTask>> siblings() const;
    Result<> addTask(const QString& name);
    Result<> renameTask(const QString& name);
    Result<> deleteTask();

    /// These four are for Sort. A class with the name of a concept is that concept, and one that is
    /// removed stays a concept.
    Result<> addClasses(const QStringList& names);
    Result<> setClassTasks(const QList<TaskId>& tasks);
    Result<> setOverlap(bool overlap);
    Result<> setFocus(TaskId taskId);
    /// Empty outside Sort, and while it has no class.
    QString focusName() const;

    /// All that these labels for the focus change, in any task.
    Result<QMap<TaskId, Marks>> changesFor(const Marks& marks) const;
    /// Adds the answer that a pick for one class gives to the audit of another.
    Result<ClassChanges> withAuditAnswers(ClassChanges changes);
    /// As `LabelBook::set`, with each audit's images kept to that audit.
    Result<> setTaskLabels(QMap<TaskId, Marks> changes);
    /// The same for the focus.
    Result<> setLabels(const Marks& marks);

    const RunSettings& settings() const { return m_settings; }
    /// The device, the preparation and the task stay, whatever `settings` says.
    Result<> setSettings(RunSettings settings);
    /// The present settings with other words. They get an encoder that reads words if they need
    /// one, and go back to the usual one when the words go.
    RunSettings settingsWith(const QString& words) const;
    /// Takes NumPy files in place of the encoder.
    Result<> useFeatureFiles(const QStringList& files);
    /// `read` is what `file` holds. Both are empty to do without.
    Result<> useDetections(const QString& file, std::shared_ptr<const Detections> read);
    /// Null if the settings name none, or until they have been read.
    const Detections* detections() const { return m_detections.get(); }
    /// For every task, until the window closes. No run may be under way.
    Result<> setDevice(Device device);
    /// It serves every task.
    Result<> setPreparation(const Preparation& preparation);

    const TruthSource& truthSource() const { return m_truthSource; }
    const Labels& truth() const { return m_truth; }
    Result<> setTruth(const TruthSource& source);

    /// What a run would be asked just now.
    LearnRequest request() const;
    /// The same, or what the person must do first.
    Result<LearnRequest> readyRequest() const;
    /// Runs the task on a snapshot of the pool and the labels. `mostStep` is as in `Steering`.
    Result<> run(int mostStep = std::numeric_limits<int>::max());
    /// Makes a new run that is the shown one up to the round being looked at.
    Result<> resume(Onward onward);

    GallerySnapshot snapshot() const;
    /// Of the run on show, to export.
    Result<Findings> findings() const;
    /// Whether a pass over the images takes longer than a frame, and so belongs on a worker.
    bool isLarge() const
    {
        return m_project->pool().imageCount() > kMaxImagesInFrame || m_runs.isLarge();
    }

    ProjectSession& project() const { return *m_project; }
    const MethodRegistry& methods() const { return *m_methods; }
    Runs& runs() { return m_runs; }
    const Runs& runs() const { return m_runs; }
    LabelBook& book() { return m_book; }
    const LabelBook& book() const { return m_book; }
    Auditor& auditor() { return m_auditor; }
    const Auditor& auditor() const { return m_auditor; }
    HeatMaps& heatMaps() { return m_heatMaps; }
    RecallGoal& recallGoal() { return m_recallGoal; }

Q_SIGNALS:
    /// Another task is current, or the same in another project.
    void taskChanged();
    /// Another project is open. It comes after `taskChanged`.
    void opened();
    void taskRenamed();
    /// Sort has other classes, or another in focus.
    void classesChanged();
    void detectionsChanged();
    void taskDeleted(TaskId taskId);
    void settingsChanged();
    void labelsChanged();
    void truthChanged();
    /// Something went wrong in the background.
    void problem(const QString& message);

private:
    Result<> load(TaskId taskId);
    Result<> checkIdle() const;
    /// Gives the runs, the audit and the recall to the class in focus.
    Result<> followFocus();
    Result<> setClasses(const SortLabels& labels);
    Result<QSet<ItemId>> drawnFor(TaskId taskId);
    /// The present encoder, groups and detections, for a task of the same kind that starts now.
    RunSettings settingsToStartWith() const;
    void readDetections();
    /// Hands the settings on to the parts that the tasks share.
    void applySettings();
    /// Records the value range that the images have called for.
    void keepRange(std::optional<ValueRange> range);
    Result<Labels> loadTruth(const TruthSource& source);

    ProjectSession* m_project;
    const MethodRegistry* m_methods;
    Runs m_runs;
    LabelBook m_book;
    Auditor m_auditor{m_book, m_runs};
    RecallGoal m_recallGoal;
    HeatMaps m_heatMaps;
    TaskId m_taskId = TaskId::FirstConcept;
    QMap<Task, TaskId> m_lastOfKind;
    RunSettings m_settings;
    TruthSource m_truthSource;
    Labels m_truth;
    /// Of the classes that are not in focus, as far as they have been needed.
    QMap<TaskId, QSet<ItemId>> m_drawnForClass;
    /// The class that the audit and the recall are of.
    TaskId m_followed = TaskId::FirstConcept;
    std::shared_ptr<const Detections> m_detections;
    LatestJob m_readingDetections;
};

} // namespace kindred
