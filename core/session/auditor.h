#pragma once

#include "project/auditsettings.h"
#include "results/auditsample.h"
#include "session/labelbook.h"
#include "session/runs.h"

namespace kindred {

/// The audit of the current concept. Its sample is stratified once, by the run on show when it
/// starts. No run learns from its answers, so it can measure any later one too.
class Auditor : public QObject {
    Q_OBJECT

public:
    /// All must outlive this.
    Auditor(LabelBook& book, Runs& runs);

    /// Call it after the runs have been loaded.
    Result<> load(const Project& project, TaskId taskId);
    void followProject(const Project& project) { m_project = project; }

    bool started() const { return !checks().isEmpty(); }
    /// Starts an audit if there is none, which saves the run on show.
    Result<> draw(qint64 count);
    /// Its answers become ordinary labels, and its figures are kept as `ended()`.
    Result<> end();
    /// The last audit that was ended with figures.
    const std::optional<EndedAudit>& ended() const { return m_ended; }

    /// The images drawn, in the order in which to answer them.
    const Items& checks() const { return m_sample.checks; }
    qsizetype answered() const { return m_sample.answered(m_book->labels()); }
    const QSet<ItemId>& drawn() const { return m_drawn; }

    /// The run on show as the audit sees it. Empty until there are enough answers.
    std::vector<AuditImage> images() const { return measuring()(); }
    /// What `images` would give now, to be called later on any thread.
    std::function<std::vector<AuditImage>()> measuring() const;
    const AuditSample& sample() const { return m_sample; }
    /// Whether `measuresChanged` is about to come.
    bool waiting() const { return m_pause.isActive(); }

Q_SIGNALS:
    /// Images were drawn, or the audit is another or none.
    void changed();
    /// `images()` may differ. It comes after a short pause, so that keys never wait for figures.
    void measuresChanged();

private:
    void adopt(StoredAudit audit, const QList<RunImage>& images);

    Result<StoredAudit> stratify(std::uint64_t seed);

    LabelBook* m_book;
    Runs* m_runs;

    std::optional<Project> m_project;
    TaskId m_taskId = TaskId::FirstConcept;
    StoredAudit m_audit;
    /// Of the run that was stratified.
    QList<RunImage> m_images;
    AuditSample m_sample;
    QSet<ItemId> m_drawn;
    std::optional<EndedAudit> m_ended;
    QTimer m_pause;
};

} // namespace kindred
