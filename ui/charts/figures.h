#pragma once

// Plots as files. All of it runs on the GUI thread.

#include "report/findings.h"
#include "report/htmlreport.h"
#include "ui/charts/chart.h"

namespace kindred {

/// Every plot that the run has.
QList<Figure> drawFigures(const Findings& findings);

/// Asks for a file, whose ending chooses PNG, SVG or CSV.
void savePlot(const ChartData& chart, QWidget* parent);

} // namespace kindred
