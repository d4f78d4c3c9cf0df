#pragma once

#include "compute/audit/plan.h"
#include "lists/imagelist.h"
#include "project/run.h"

#include <memory>

namespace kindred {

class Database;

struct LabelChange {
    QString path;
    /// `Label::None` clears it.
    Mark mark{};
    /// The content hash, if it is known yet.
    QByteArray hash{};
};

/// One thing that Find looks for.
struct Concept {
    Question question = Question::FirstConcept;
    QString name;
};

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
    /// Reads all of it, and leaves a foreign, damaged or newer file as it is.
    static Result<Project> open(const QString& path);
    /// For one that has just been opened. It checks only the header.
    static Result<Project> reopen(const QString& path);
    /// Opens the file, or starts a project there if there is none.
    static Result<Project> openOrCreate(const QString& path);

    QString path() const;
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
    /// By path. A hash is empty where it is not known.
    using Hashes = QHash<QString, QByteArray>;
    /// Of every question.
    Result<Hashes> labelledHashes() const;
    /// Those with labels, and some of a run's.
    Result<Hashes> someImagesIn(const QString& root) const;

    /// There is always the first.
    Result<QList<Concept>> concepts() const;
    /// Both refuse a name that is blank or taken, in any case of letters.
    Result<Question> addConcept(const QString& name);
    Result<> renameConcept(Question question, const QString& name);

    Result<Marks> labels(Question question) const;
    Result<> setLabels(Question question, const QList<LabelChange>& changes);

    Result<std::optional<StoredAudit>> audit(Question question) const;
    Result<> setAudit(Question question, const StoredAudit& audit);
    /// Its answers become ordinary labels.
    Result<> endAudit(Question question);

    /// Newest first, with their summaries alone.
    Result<QList<Run>> runs() const;
    Result<Run> run(qint64 id) const;
    /// Returns the run's id. Writes in short transactions, so that labels can go in between.
    Result<qint64> addRun(const Run& run);
    Result<> setThreshold(qint64 run, double threshold);

    /// The question that the project opens on.
    Question question() const;
    Result<> setQuestion(Question question);

    /// One serves every question.
    Preparation preparation() const;
    Result<> setPreparation(const Preparation& preparation);

    /// Empty if it has never been set.
    Result<QByteArray> setting(const QString& name) const;
    Result<> setSetting(const QString& name, const QByteArray& value);

private:
    explicit Project(const QString& path);

    std::shared_ptr<Database> m_database;
};

} // namespace kindred
