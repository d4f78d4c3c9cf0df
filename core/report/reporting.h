#pragma once

#include "report/findings.h"
#include "report/htmlreport.h"

namespace kindred {

/// Chooses what a report shows.
Report reportOf(const Findings& findings, const QList<Figure>& figures, const QString& note);

/// Adds a gallery of the best images with their heat maps, if the run is not of Sort, has those,
/// and they can still be made.
Report withHeatMaps(Report report, const Run& run, const Job& job);

} // namespace kindred
