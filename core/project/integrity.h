#pragma once

// Telling a sound project file from a damaged one.

#include "project/database.h"
#include "results/run.h"

namespace kindred {

/// Whether SQLite finds nothing wrong with the file's pages.
bool pagesFit(const Database& database);

/// Checks all that a person has put into a project of this `format`, which is everything but its
/// runs. The error says that the file is damaged, and where.
Result<> checkLabelsAndSettings(const Database& database, int format);

/// Whether every index in a run that was read from a file leads somewhere.
bool isConsistent(const Run& run);

} // namespace kindred
