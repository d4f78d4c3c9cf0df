#pragma once

#include "workflows/runs.h"
#include "workflows/truth.h"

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

    /// Empty while no project is open.
    QString projectPath() const;
    bool isUntitled() const;

    /// Starts an untitled project if none is open.
    Result<> addFolder(const QString& path);
    Result<> removeFolder(const QString& root);
    void rescan();

    /// Each task has its own labels, settings, truth and runs. All below are the current one's.
    Task task() const { return m_settings.task; }
    Result<> setTask(Task task);

    const Labels& labels() const { return m_labels; }
    /// The image's own label, else `Label::Reference` if its folder makes it that.
    Label labelOf(const QString& path) const;
    /// The images that are labelled wanted, or shifted.
    QStringList picks() const { return pathsWith(m_labels, Label::Positive); }
    /// `Label::None` clears a label. The images need not be in the pool.
    Result<> setLabels(const Labels& changes);

    /// Both are empty in Find.
    QStringList reference() const;
    const QStringList& referenceFolders() const { return m_referenceFolders; }
    Result<> setReferenceFolder(const QString& folder, bool isReference);

    /// Runs the task on a snapshot of the pool and the labels.
    Result<> run();
    /// Makes a new run that is the shown one up to the round being looked at.
    Result<> resume(Onward onward);

    const RunSettings& settings() const { return m_settings; }
    /// The device and the task are the workspace's own, whatever `settings` says.
    Result<> setSettings(RunSettings settings);

    const TruthSource& truthSource() const { return m_truthSource; }
    const Labels& truth() const { return m_truth; }
    Result<> setTruth(const TruthSource& source);

    /// Writes the shown run's scores, with paths relative to the folder that holds all its images.
    Result<> exportScores(const QString& file) const;

    const MethodRegistry& methods() const { return *m_methods; }
    JobRunner& jobs() { return m_jobs; }
    Pool& pool() { return m_pool; }
    Runs& runs() { return m_runs; }

Q_SIGNALS:
    /// Another project is open.
    void opened();
    /// Another task is current, or the same in another project.
    void taskChanged();
    /// The same project has another file.
    void moved();
    void labelsChanged();
    void truthChanged();
    /// Something went wrong in the background.
    void problem(const QString& message);

private:
    Result<> adopt(const Project& project);
    Result<> loadTask(Task task);
    Result<> syncPool();
    Result<Labels> loadTruth(const TruthSource& source);
    void onScanFailed(const QString& root, const QString& message);

    const MethodRegistry* m_methods;
    FileHashes m_hashes;
    JobRunner m_jobs;
    Pool m_pool;
    Runs m_runs;
    std::optional<Project> m_project;
    Labels m_labels;
    QStringList m_referenceFolders;
    RunSettings m_settings;
    TruthSource m_truthSource;
    Labels m_truth;
    /// Folders that were added since the project was opened. One that proves empty is taken out
    /// again, while an older one that is missing stays: its disk may be unplugged.
    QStringList m_newFolders;
};

} // namespace kindred
