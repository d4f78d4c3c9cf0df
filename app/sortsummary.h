#pragma once

#include "runreport.h"

namespace kindred {

/// Adds the classes of a run of Sort, with their counts and what they are confused with.
void addSorting(const Findings& findings, RunReport& report);

} // namespace kindred
