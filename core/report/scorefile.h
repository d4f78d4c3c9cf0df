#pragma once

#include "results/run.h"

namespace kindred {

/// Writes scores.csv, whole or not at all. Paths are relative to `root`.
Result<> writeScores(const QString& file, const Run& run, const Labels& labels,
                     const QString& root);

} // namespace kindred
