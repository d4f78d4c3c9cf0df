#pragma once

// Chosen images as a list, as folders, or as a FiftyOne dataset.

#include "report/chosenimages.h"

namespace kindred {

enum class Placing : std::uint8_t { Copy, Link };

/// For each path, a file name that differs from all others even without its ending, in any case of
/// letters. A name that was unique already stays as it is.
QStringList distinctNames(const QStringList& paths);

/// One absolute path on each line.
Result<> writePathList(const QString& file, const QList<ChosenImage>& images);

/// Fills `folder` with a subfolder for each prediction, and "unscored" for images without one.
/// Those inside `keptRoot` keep their path from there, unless it is empty. files.csv says where
/// each came from.
Result<> placeImages(const QString& folder, const QList<ChosenImage>& images, Placing placing,
                     const QString& keptRoot, const Job& job);

/// Fills `folder` with labels.json, detections.json, and links to the images in data/.
Result<> writeFiftyOne(const QString& folder, const Findings& findings,
                       const QList<ChosenImage>& images, const Job& job);

} // namespace kindred
