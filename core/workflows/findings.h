#pragma once

#include "compute/audit/audit.h"
#include "project/project.h"
#include "workflows/auditsample.h"

namespace kindred {

/// All that exports are made from: one run, and what the project knows around it. It is a snapshot,
/// which any thread may read.
struct Findings {
    /// It has no images if there is none yet.
    Run run;
    /// The labels as they are now.
    Marks marks{};
    /// The folders of the pool.
    QStringList roots{};
    /// Empty for Drift, and where there is no project.
    QString conceptName{};
    Labels truth{};
    /// Empty until an audit has enough answers.
    std::vector<AuditImage> audit{};
    /// As `AuditSample::describeLeftOut`.
    QString auditLeftOut{};
    std::optional<EndedAudit> endedAudit{};
    /// As `batchesLike` gives them.
    QList<Run> batches{};
    /// The images that have a label under any question. No export may replace one.
    QStringList labelled{};

    /// The folder that paths are given relative to.
    QString root() const;
};

/// For a run by its number, or else the newest of `question`. Measuring the run takes longer, and
/// is left out unless `measured`.
Result<Findings> findingsIn(const Project& project, Question question, std::optional<qint64> run,
                            bool measured);

/// In any case of letters. The error lists the concepts that there are.
Result<Question> conceptNamed(const Project& project, const QString& name);
/// The same, but a concept that is missing is added.
Result<Question> ensureConcept(Project& project, const QString& name);
/// For `Findings::labelled`.
QStringList labelledIn(const Project& project);
/// Empty for Drift.
QString conceptNameOf(const Project& project, Question question);

} // namespace kindred
