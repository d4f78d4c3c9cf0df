#pragma once

#include "dataset/marks.h"
#include "results/run.h"

namespace kindred {

/// Indices of the run's images, best first. Ties go by path, and skipped images come last.
ImageIndices ranking(const Run& run);

/// Whether image `index` counts as wanted or shifted: by a person's label where there is one, else
/// by its score. A copy of a reference image is never shifted.
bool isPredicted(const Run& run, ImageIndex index, const Labels& labels);

/// The one of `roots` that holds all the images, else the deepest folder that does.
QString commonRoot(const QList<RunImage>& images, const QStringList& roots);

} // namespace kindred
