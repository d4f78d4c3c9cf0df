#pragma once

#include "dataset/filehashes.h"
#include "dataset/item.h"
#include "features/encoderchoice.h"

namespace kindred {

/// What it takes to embed files that no cache has seen.
struct EmbeddingCost {
    double seconds = 0;
    /// Of features and patches in the cache.
    qint64 bytes = 0;
};

/// Embeds `items`, of which there is at least one, and keeps nothing. The weights are loaded before
/// the clock starts. Blocks.
Result<EmbeddingCost> costOfEmbedding(const EncoderChoice& choice, bool withPatches,
                                      const Items& items, const Job& job);

/// "fast" or "best", with what it would take on some pool.
struct EncoderOffer {
    QString word;
    QString encoder;
    /// About how many of the images the cache lacks.
    qint64 images = 0;
    double seconds = 0;
    qint64 bytesToDownload = 0;

    /// "about 4 min for 5,000 images, after a download of 346 MB".
    QString describeCost() const;
};

/// Times the fast encoder on a few images of the pool, and works out the other from that. `present`
/// gives the device, the preparation and the detail. Blocks for a second or two.
Result<QList<EncoderOffer>> offerEncoders(const EncoderChoice& present, const Items& pool,
                                          FileHashes& hashes, const Job& job);

} // namespace kindred
