#pragma once

#include "bench/paperset.h"
#include "results/run.h"

namespace kindred {

constexpr int kMeasures = 6;
/// Accuracy, precision, recall, F1, AUC and AP, in points.
using Measures = std::array<double, kMeasures>;

/// One run, measured on the test images with the model of its last step.
struct Trial {
    Measures measures{};
    /// From cached features or pixels to the pool's scores.
    double seconds = 0;
    /// The share of the pool that was called positive, at each step.
    QList<double> rates{};
};

/// A row of a table.
struct Entrant {
    QString name;
    /// Without the prior, the seed and the device.
    RunSettings settings;
    /// Its row of the published table as "dataset,method", if that is not the set's name and its
    /// own.
    QString publishedAs{};
    /// One for each seed.
    QList<Trial> trials{};
};

/// Fills in the entrants' trials. Each is kept in the cache as it ends, and is not run again until
/// the methods' code changes. Unless `alone`, each core takes a trial of its own.
Result<> runTrials(const PaperSpec& spec, QList<Entrant>& entrants, int seeds, bool alone,
                   const Job& job);

} // namespace kindred
