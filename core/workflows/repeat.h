#pragma once

#include "export/report.h"
#include "project/run.h"

namespace kindred {

/// The command that gives the run's scores again, for a POSIX shell.
Repeat repeatOf(const Run& run);

} // namespace kindred
