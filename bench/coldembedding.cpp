#include "bench/coldembedding.h"

#include "base/errors.h"
#include "bench/driving.h"
#include "features/embedder.h"

#include <QDirListing>
#include <QTemporaryDir>

namespace kindred {

Result<EmbeddingCost> costOfEmbedding(const EncoderChoice& choice, bool withPatches,
                                      const Items& items, const Job& job)
{
    TRY_ASSIGN(ResolvedEncoder encoder, resolveEncoder(choice, job));
    encoder.pretrained.config.patches = withPatches;
    const QTemporaryDir hashFolder;
    const QTemporaryDir cache;
    FileHashes hashes(hashFolder.path());
    Embedder embedder(encoder, hashes, cache.path());
    TRY(embedder.embed(items.first(1), {job.stop}));
    const auto start = Clock::now();
    TRY(embedder.embed(items.sliced(1), {job.stop}));
    const auto count = static_cast<double>(items.size());
    EmbeddingCost cost{since(start) / 1000 * count / (count - 1)};
    using Flag = QDirListing::IteratorFlag;
    for (const auto& file : QDirListing(cache.path(), Flag::FilesOnly | Flag::Recursive)) {
        cost.bytes += file.size();
    }
    return cost;
}

} // namespace kindred
