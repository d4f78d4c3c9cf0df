#pragma once

#include "dataset/item.h"
#include "features/encoderchoice.h"

namespace kindred {

/// What it takes to embed files that no cache has seen.
struct EmbeddingCost {
    double seconds = 0;
    /// Of features and patches in the cache.
    qint64 bytes = 0;
};

/// The weights are loaded before the clock starts.
Result<EmbeddingCost> costOfEmbedding(const EncoderChoice& choice, bool withPatches,
                                      const Items& items, const Job& job);

} // namespace kindred
