#pragma once

#include "lists/imagelist.h"
#include "project/run.h"

#include <memory>

namespace kindred {

class Database;

struct LabelChange {
    QString path;
    /// `Label::None` clears it.
    Label label = Label::None;
    /// The content hash, if it is known yet.
    QByteArray hash{};
};

/// A project file: folders, labels, runs and settings. Each change is on disk when its call
/// returns. Paths here are absolute. An object serves the thread that opened it; other threads open
/// their own.
class Project {
public:
    /// Leaves a foreign, damaged or newer file as it is.
    static Result<Project> open(const QString& path);
    /// Opens the file, or starts a project there if there is none.
    static Result<Project> openOrCreate(const QString& path);

    QString path() const;
    /// Writes a whole copy to `target`, replacing any file there.
    Result<> copyTo(const QString& target) const;

    /// The folders that make up the pool. None lies inside another.
    Result<QStringList> folders() const;
    /// Takes the place of folders inside it. Does nothing if the pool already covers it.
    Result<> addFolder(const QString& root);
    /// Its labels stay, as examples outside the pool, and so do its runs.
    Result<> removeFolder(const QString& root);

    /// Each task has labels of its own.
    Result<Labels> labels(Task task) const;
    Result<> setLabels(Task task, const QList<LabelChange>& changes);

    /// Newest first, with their summaries alone.
    Result<QList<Run>> runs() const;
    Result<Run> run(qint64 id) const;
    /// Returns the run's id. Writes in short transactions, so that labels can go in between.
    Result<qint64> addRun(const Run& run);
    Result<> setThreshold(qint64 run, double threshold);

    /// The task that the project opens on.
    Task task() const;
    Result<> setTask(Task task);

    /// Empty if it has never been set.
    Result<QByteArray> setting(const QString& name) const;
    Result<> setSetting(const QString& name, const QByteArray& value);

private:
    explicit Project(const QString& path);

    std::shared_ptr<Database> m_database;
};

} // namespace kindred
