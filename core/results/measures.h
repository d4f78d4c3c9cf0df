#pragma once

// What can be read off a run, as figures.

#include "dataset/changes.h"
#include "results/run.h"

#include <QMap>

namespace kindred {

Items itemsOf(const QList<RunImage>& images);

/// How many scored images count as wanted or shifted.
qint64 countPredicted(const Run& run, const Labels& labels);

/// The reason for each image that the run skipped.
QMap<QString, QString> skippedIn(const Run& run);

/// The run measured against `truth`, at its threshold. Images that it was told about are left out.
std::optional<Quality> measureRun(const Run& run, const Labels& truth);

/// For the wanted or the shifted side. Empty if the held-out examples cannot support one, or if no
/// drift was found.
std::optional<RocBand> estimatedRoc(const RunSummary& run);

/// Of the run's images. `hashes` must outlive the result.
KnownContent contentOf(const Run& run, FileHashes& hashes);

} // namespace kindred
