#pragma once

#include "bench/benchmarks.h"
#include "bench/trials.h"

namespace kindred {

/// Over the seeds. The deviation is 0 for one.
struct Spread {
    double mean = 0;
    double deviation = 0;
};

/// `measure` is an index into `Measures`.
Spread spreadOf(const Entrant& entrant, int measure);

/// Each entrant's six measures, and below them those that the paper gives for `dataset`.
BenchReport paperTable(const QString& heading, const QString& dataset,
                       const QList<Entrant>& entrants);

} // namespace kindred
