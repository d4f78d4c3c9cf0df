#pragma once

// The parts of a run that grow with its images. docs/formats.md describes them.

#include "project/database.h"
#include "results/run.h"

namespace kindred {

/// Writes them in short transactions, so that labels can go in between.
Result<> writeRunParts(const Database& database, qint64 id, const Run& run);

/// Adds them to a run that has its id. Throws as `Database::run` does.
void readRunParts(const Database& database, Run& run);

/// Some images under `root`, from the newest run that has any. Throws as `Database::run` does.
QList<RunImage> sampleOfRunImages(const Database& database, const QString& root);

/// In the runs whose checksums have been cleared. Throws likewise.
void replaceSourceInRuns(const Database& database, qint64 from, qint64 into);

} // namespace kindred
