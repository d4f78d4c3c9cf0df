#pragma once

#include "report/findings.h"
#include "report/htmlreport.h"

namespace kindred {

/// Chooses what a report shows.
Report reportOf(const Findings& findings, const QList<Figure>& figures, const QString& note);

} // namespace kindred
