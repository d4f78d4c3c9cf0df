#pragma once

#include "workflows/batch.h"

namespace kindred {

/// Prints a run's figures on stdout, as text or JSON, and its warnings and skipped files on stderr.
void printFind(const BatchFindOutcome& outcome, bool asJson);

} // namespace kindred
