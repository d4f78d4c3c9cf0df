#pragma once

#include "compute/audit/audit.h"
#include "compute/audit/plan.h"
#include "workflows/catalog.h"
#include "workflows/ranking.h"

#include <QSet>

namespace kindred {

/// An audit's plan in terms of paths, so that it can measure any run of the pool.
struct AuditSample {
    /// The images drawn, in the order in which to answer them.
    QStringList checks;
    QHash<QString, int> stratumOf;

    /// `images` are those of the run that was stratified.
    static AuditSample of(const AuditPlan& plan, const QList<RunImage>& images);

    /// The checks before the first that has no label. Only they count, since whoever passes over
    /// the dull ones would bias the rest.
    qsizetype answered(const Labels& labels) const;

    /// The ranking as the audit sees it. Empty until there are enough answers. `catalog` may be
    /// null.
    std::vector<AuditImage> measure(const Ranking& ranking, const Labels& labels,
                                    const Catalog* catalog) const;
};

/// The images with their near-copies, which are known only with a catalog.
QSet<QString> withBursts(const QStringList& paths, const Catalog* catalog);

} // namespace kindred
