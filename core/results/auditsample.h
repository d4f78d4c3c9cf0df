#pragma once

#include "compute/audit/audit.h"
#include "compute/audit/plan.h"
#include "dataset/marks.h"
#include "results/ranking.h"

namespace kindred {

/// An audit's plan in terms of items, so that it can measure any run of the pool.
struct AuditSample {
    /// The images drawn, in the order in which to answer them.
    Items checks;
    /// For each image that it could have drawn its stratum, and -1 for each that had a label by
    /// then. The audit says nothing of any other image.
    ItemMap<int> stratumOf;

    /// `images` are those of the run that was stratified.
    static AuditSample of(const AuditPlan& plan, const QList<RunImage>& images);

    /// The checks before the first that has no label. Only they count, since whoever passes over
    /// the dull ones would bias the rest.
    qsizetype answered(const Labels& labels) const;

    /// The ranking as the audit sees it. Empty until there are enough answers.
    std::vector<AuditImage> measure(const Ranking& ranking, const Labels& labels) const;
    /// A sentence that names the ranking's images that came after the draw. Empty if none did.
    QString describeLeftOut(const Ranking& ranking) const;
};

} // namespace kindred
