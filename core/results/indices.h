#pragma once

// The kinds of place that an image can have.

#include "base/index.h"

namespace kindred {

/// Into a run's `images` and `logits`, or a catalog's `items`.
using ImageIndex = Index<struct ImageKind>;
using ImageIndices = QList<ImageIndex>;
/// Into a run's `picks`.
using PickIndex = Index<struct PickKind>;
/// Into a `Ranking`. The best image has rank 0.
using Rank = Index<struct RankKind>;
/// Into a matrix of features, whose rows are in the order of their images' content hashes.
using Row = Index<struct RowKind>;

} // namespace kindred
