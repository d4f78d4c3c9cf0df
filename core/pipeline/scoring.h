#pragma once

#include "features/embedder.h"
#include "results/run.h"

namespace kindred {

/// Gives the run's `images`, which `embedder` holds, their logits under `model`. It reads them a
/// block at a time.
Result<> scoreImages(const Model& model, const Embedder& embedder, const QList<qsizetype>& images,
                     const Job& job, Run& run);

} // namespace kindred
