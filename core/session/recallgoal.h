#pragma once

#include "session/auditor.h"

namespace kindred {

/// A recall that a person has asked for. It sets the threshold of each new ranking, until they move
/// the threshold by hand. While the audit is open its answers say where. After that, each ranking
/// keeps the same share of the pool above its threshold.
class RecallGoal : public QObject {
    Q_OBJECT

public:
    /// All must outlive this and its jobs.
    RecallGoal(JobRunner& jobs, Runs& runs, const Auditor& auditor);

    Result<> load(const Project& project, TaskId taskId);
    void followProject(const Project& project) { m_project = project; }

    /// Empty if there is none.
    std::optional<double> recall() const
    {
        return m_goal.transform([](const RecallTarget& goal) { return goal.recall; });
    }
    /// As in `thresholdForRecall`. It moves the threshold of the run on show.
    Result<> set(double recall, bool surely);
    Result<> clear();
    /// Whether the threshold of a new ranking is still being worked out.
    bool settling() const { return m_job.active(); }

Q_SIGNALS:
    void problem(const QString& message);

private:
    /// `threshold` is 0 where the audit cannot say.
    Result<> adopt(double threshold);
    void followRanking();
    Result<> save();

    Runs* m_runs;
    const Auditor* m_auditor;
    LatestJob m_job;
    std::optional<Project> m_project;
    TaskId m_taskId = TaskId::FirstConcept;
    std::optional<RecallTarget> m_goal;
};

} // namespace kindred
