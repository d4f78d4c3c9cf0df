#pragma once

#include "report/findings.h"

namespace kindred {

/// Writes scores.csv, whole or not at all.
Result<> writeScores(const QString& file, const Findings& findings);

} // namespace kindred
