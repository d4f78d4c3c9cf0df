#pragma once

#include "compute/audit/plan.h"
#include "results/run.h"

#include <memory>

class QTemporaryDir;

namespace kindred {

class Database;

struct LabelChange {
    ItemId item;
    /// `Label::None` clears it.
    Mark mark{};
    /// The content hash, if it is known yet.
    ContentHash hash{};
};

/// A label as the project holds it.
struct StoredLabel : LabelChange {
    TaskId taskId = TaskId::FirstConcept;
    /// Whether its picture is no longer under its name. Nothing learns from such a label.
    bool orphan = false;
    /// These two tell its row, as that was when it was read.
    qint64 row = 0;
    qint64 checksum = 0;
};

/// A concept, which is one thing that Find looks for, or one of the references that Drift compares
/// with.
struct NamedTask {
    TaskId taskId = TaskId::FirstConcept;
    QString name;
};

constexpr qsizetype kMaxNameLength = 100;

/// "Concept 2" or "Reference 1".
QString defaultTaskName(TaskId taskId);
bool isDefaultConceptName(const QString& name);

struct StoredAudit {
    /// The plan's images are indices into this run's.
    qint64 run = 0;
    AuditPlan plan;
};

/// A project file: folders, labels, runs and settings. Each change is on disk when its call
/// returns. Paths here are absolute. An object serves the thread that opened it; other threads open
/// their own.
class Project {
public:
    /// `Read` never changes the file. A file that cannot be written is opened so too.
    enum class Access : std::uint8_t { Write, Read };

    /// Checks the file, migrates an older format, sets damaged runs aside, and follows folders that
    /// have moved along with it. Of a large file it reads no run but the newest. A file that is
    /// foreign or newer, or whose labels are damaged, is refused and left as it is.
    static Result<Project> open(const QString& path, Access access = Access::Write);
    /// For one that has just been opened. It checks only the header.
    static Result<Project> reopen(const QString& path);
    /// Opens the file, or starts a project there if there is none.
    static Result<Project> openOrCreate(const QString& path);

    QString path() const;
    /// What other threads `reopen`: `path()`, or the working copy of a project that is only read.
    QString workingFile() const;
    /// Sentences about what `open` had to set aside.
    const QStringList& notices() const { return m_notices; }
    /// As `backUp` of recovery.h.
    Result<> backUp() const;
    /// Rises whenever another connection has written. Empty while one is at it.
    std::optional<qint64> othersVersion() const;
    /// Writes a whole copy to `target`, replacing any file there.
    Result<> copyTo(const QString& target) const;

    /// The folders that make up the pool. None lies inside another.
    Result<QStringList> folders() const;
    /// Takes the place of folders inside it. Does nothing if the pool already covers it.
    Result<> addFolder(const QString& root);
    /// Its labels stay, as examples outside the pool, and so do its runs.
    Result<> removeFolder(const QString& root);

    /// Gives the new place of a file or a folder, or the same.
    using Move = std::function<QString(const QString& path)>;
    /// Changes every path in the project.
    Result<> relocate(const Move& move);
    /// A hash is empty where it is not known.
    using Hashes = QHash<ItemId, ContentHash>;
    /// Those with labels, and some of a run's.
    Result<Hashes> someImagesIn(const QString& root) const;

    /// The concepts or the references, oldest first. There is always one of each.
    Result<QList<NamedTask>> tasks(Task task) const;
    Result<QList<NamedTask>> allTasks() const;
    /// Both refuse a name that is blank or taken, in any case of letters.
    Result<TaskId> addTask(Task task, const QString& name);
    Result<> renameTask(TaskId taskId, const QString& name);
    /// With its labels, runs and settings. The last of its kind stays.
    Result<> deleteTask(TaskId taskId);
    /// The concepts that are Sort's classes, in their order, with their labels.
    Result<SortLabels> sortLabels() const;
    /// Takes the order of the classes and whether they overlap, and changes no label.
    Result<> setSortClasses(const SortLabels& labels);

    Result<Marks> labels(TaskId taskId) const;
    /// A label that belongs to another picture under the same name is kept as an orphan.
    Result<> setLabels(const QMap<TaskId, QList<LabelChange>>& changes);
    Result<> setLabels(TaskId taskId, const QList<LabelChange>& changes)
    {
        return setLabels({{taskId, changes}});
    }
    /// Of every question, orphans too.
    Result<QList<StoredLabel>> storedLabels() const;
    /// False too if the file cannot be read.
    bool hasLabels() const;
    /// Gives each its path, its hash and whether it is an orphan. One that has changed since it was
    /// read is left alone, and one whose new path has a label stays an orphan.
    Result<> amendLabels(const QList<StoredLabel>& labels);
    Result<> forgetOrphans();

    Result<std::optional<StoredAudit>> audit(TaskId taskId) const;
    Result<> setAudit(TaskId taskId, const StoredAudit& audit);
    /// Its answers become ordinary labels.
    Result<> endAudit(TaskId taskId);

    /// Newest first.
    Result<QList<RunSummary>> runs() const;
    Result<Run> run(qint64 id) const;
    /// Returns the run's id. Writes in short transactions, so that labels can go in between.
    Result<qint64> addRun(const Run& run);
    Result<> setThreshold(qint64 run, double threshold);
    /// `index` is into the run's own classes.
    Result<> setClassThreshold(qint64 run, qsizetype index, double threshold);
    /// A blank name takes the name away.
    Result<> renameRun(qint64 run, const QString& name);
    /// No later run gets its number. A run that an open audit was drawn from stays.
    Result<> deleteRun(qint64 run);

    /// The question that the project opens on.
    Result<TaskId> taskId() const;
    Result<> setTaskId(TaskId taskId);

    /// Those of a task's next run, or the defaults.
    Result<RunSettings> runSettings(TaskId taskId) const;
    Result<> setRunSettings(TaskId taskId, const RunSettings& settings);
    /// One serves every task.
    Result<Preparation> preparation() const;
    Result<> setPreparation(const Preparation& preparation);

    /// Empty if it has never been set.
    Result<QByteArray> setting(const QString& name) const;
    Result<> setSetting(const QString& name, const QByteArray& value);

private:
    friend class WatchLedger;

    /// `file` is `path`, or a working copy of it.
    Project(const QString& file, const QString& path);

    /// Opens a file of any format that this Kindred knows.
    static Result<std::pair<Project, int>> connect(const QString& path);
    /// Goes on in a file that holds all that is sound in this one.
    Result<> moveToCopy(int format, bool damaged, bool inPlace);
    Result<> setDamagedRunsAside(bool readAll);
    /// Whether the file is too large to read whole each time, and the run that it opens on is
    /// sound.
    bool passesQuickCheck() const;
    /// Throws as `Database::run` does.
    void eraseRuns(const QString& condition, const QVariantList& values);

    /// Holds the working copy, if there is one.
    std::shared_ptr<QTemporaryDir> m_workFolder;
    std::shared_ptr<Database> m_database;
    QList<qint64> m_damagedRuns;
    QStringList m_notices;
};

} // namespace kindred
