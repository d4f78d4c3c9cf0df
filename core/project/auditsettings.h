#pragma once

// What a project keeps of its audits besides their samples.

#include "compute/audit/audit.h"
#include "compute/result.h"
#include "project/project.h"
#include "results/ranking.h"

namespace kindred {

/// What an audit had measured when it was ended.
struct EndedAudit {
    AuditFigures figures;
    qint64 run = 0;
    double threshold = 0;
    QDate date;
    /// As `AuditSample::describeLeftOut`.
    QString leftOut{};

    /// Whether the figures are of what that run selects at that threshold.
    bool measured(qint64 runId, double atThreshold) const
    {
        return run == runId && threshold == atThreshold;
    }

    /// Empty if the question has had none.
    static Result<std::optional<EndedAudit>> load(const Project& project, TaskId taskId);
    Result<> save(Project& project, TaskId taskId) const;
};

/// A recall that a person has asked for.
struct RecallTarget {
    double recall = 0;
    bool surely = false;
    /// The share of the pool that reached the threshold when the audit last set it.
    double share = 0;

    /// Empty if the task has none.
    static Result<std::optional<RecallTarget>> load(const Project& project, TaskId taskId);
    static Result<> save(const std::optional<RecallTarget>& target, Project& project,
                         TaskId taskId);
    /// The threshold that keeps that share of another ranking.
    double thresholdByShare(const Ranking& ranking) const;
};

} // namespace kindred
