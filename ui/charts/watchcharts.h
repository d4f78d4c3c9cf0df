#pragma once

#include "results/watch.h"
#include "ui/charts/chart.h"

namespace kindred {

/// `course` is some of the watch's images, in order.
ChartData evidenceChart(const Watch& watch, const QList<Arrival>& course);
ChartData flaggedShareChart(const Watch& watch, const QList<Arrival>& course);

} // namespace kindred
