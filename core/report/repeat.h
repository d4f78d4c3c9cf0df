#pragma once

#include "report/findings.h"
#include "report/htmlreport.h"

namespace kindred {

/// The command that gives the run's scores again, for a POSIX shell.
Repeat repeatOf(const Findings& findings);

} // namespace kindred
