#pragma once

#include "report/chosenimages.h"

namespace kindred {

/// Writes the images in MegaDetector's batch format 1.6, with paths that start at the findings'
/// root. A positive image that has no box gets one of its whole frame.
Result<> writeMegaDetector(const QString& file, const Findings& findings,
                           const QList<ChosenImage>& images, const Job& job);

} // namespace kindred
