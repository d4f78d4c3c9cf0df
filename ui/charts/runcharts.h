#pragma once

// What each plot shows of a run. `run` is null before the first.

#include "results/run.h"
#include "ui/charts/chart.h"

namespace kindred {

ChartData rateChart(const Run* run, Task task);
ChartData lossChart(const Run* run);
ChartData entropyChart(const Run* run, Task task);
ChartData bankChart(const Run* run);
ChartData rocChart(const Run* run, Task task, const Labels& truth,
                   const std::optional<Roc>& audited);
ChartData histogramChart(const Run* run, Task task);
/// `batches` are as `batchesLike` gives them for `run`.
ChartData batchChart(const Run* run, const QList<RunSummary>& batches);

struct NamedRun {
    QString name;
    const Run* run = nullptr;
    bool chosen = false;
};

/// Several runs of one pool, each with the same pen in both.
ChartData rocOverlay(const QList<NamedRun>& runs, Task task);
ChartData rateOverlay(const QList<NamedRun>& runs, Task task);

/// What an estimated ROC would take, for a run that has none.
QString whyNoRoc(const Run& run);

} // namespace kindred
