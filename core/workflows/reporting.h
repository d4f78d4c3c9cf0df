#pragma once

#include "export/report.h"
#include "workflows/findings.h"

namespace kindred {

/// Chooses what a report shows.
Report reportOf(const Findings& findings, const QList<Figure>& figures, const QString& note);

} // namespace kindred
