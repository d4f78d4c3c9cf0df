#pragma once

#include "report/findings.h"

namespace kindred {

/// Writes scores.csv, whole or not at all.
Result<> writeScores(const QString& file, const Findings& findings);

/// The same for events.csv, with a row for each group. Returns how many there are.
Result<qsizetype> writeEvents(const QString& file, const Findings& findings);

} // namespace kindred
