#pragma once

#include "project/run.h"

namespace kindred {

/// Sentences on what may mislead in a Find run: too few picks, picks from one folder or burst, or
/// hits that crowd into one folder.
QStringList cautionsFor(const Run& run, const Trained& trained);

} // namespace kindred
