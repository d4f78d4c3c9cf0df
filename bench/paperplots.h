#pragma once

// Each writes PNG and SVG files into `folder`, unless that is empty.

#include "bench/papertable.h"

namespace kindred {

struct Sweep {
    QString option;
    QList<double> values;
};

/// Each method's positive rate over its training, as the mean of the seeds.
Result<> writeRatePlot(const QString& folder, const QList<Entrant>& entrants);

/// `entrants` follow the sweeps' values in order.
Result<> writeSweepPlots(const QString& folder, const QList<Sweep>& sweeps,
                         const QList<Entrant>& entrants);

} // namespace kindred
