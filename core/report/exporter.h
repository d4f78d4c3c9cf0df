#pragma once

#include "report/findings.h"
#include "report/htmlreport.h"
#include "report/outputs.h"

namespace kindred {

/// Core draws nothing, so whoever wants plots or a report brings this.
using DrawFigures = std::function<QList<Figure>(const Findings&)>;

/// What was written, each with the count of its unit.
using Exported = QMap<Output, qsizetype>;

/// Writes each target whole or not at all, after `checkTargets` has passed. One that fails does not
/// cost the others. Blocks.
Result<Exported> exportFindings(const Findings& findings, const ExportRequest& request,
                                const DrawFigures& draw, const Job& job);

constexpr QLatin1StringView
    kNothingToExport("There are no scores to export yet: make a run first.");

/// Sentences on what of the user's images these outputs would show to someone who is handed them.
QStringList disclosuresOf(const QList<Output>& outputs, const Run& run);

/// "Wrote paths.txt, with 120 images."
QString describeExport(Output output, qsizetype count, const QString& target);

} // namespace kindred
