#pragma once

#include "compute/audit/audit.h"
#include "project/auditsettings.h"
#include "project/project.h"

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
    QList<RunSummary> batches{};
    /// The images that have a label under any question. No export may replace one.
    Items labeled{};

    /// In Sort: the labels as they are now, each audited class's figures by name, and any truth.
    /// The run then has no focus, and `marks` are the overall ones.
    SortLabels sortLabels{};
    QMap<QString, AuditFigures> classAudits{};
    QHash<ItemId, QStringList> classTruth{};

    void setSortLabels(const SortLabels& labels);
    /// The folder that paths are given relative to.
    QString root() const;
    /// For a run that is older than the labels and cannot be made again. Returns the warning.
    QString warnOfMissingFolder();
};

/// With all but the truth and the audit. `marks` are those of the run's question.
Result<Findings> findingsFor(const Project& project, const Run& run, const Marks& marks);
/// Adds the truth and the audit, which takes longer.
Result<> addMeasures(const Project& project, Findings& findings);

/// Whether a run would now learn from other labels than this one did.
/// A run of Sort goes by `sortLabels`, and any other by `marks`.
bool isOlderThanLabels(const Run& run, const Marks& marks, const SortLabels& sortLabels);

} // namespace kindred
