#include "workflows/embed.h"

#include "base/errors.h"
#include "base/locations.h"

namespace kindred {

Result<EmbeddedPool> embedPool(const QStringList& paths, const EncoderChoice& encoder,
                               FileHashes& hashes, const Job& job, EmbedWatcher watcher,
                               const std::function<void(EmbeddedPool)>& partial)
{
    return resolveEncoder(encoder, job).and_then([&](const ResolvedEncoder& resolved) {
        const auto embedder = std::make_shared<Embedder>(resolved, hashes, cacheFolder());
        const auto poolOf = [&](const Embedded& embedded) {
            return EmbeddedPool{encoder, embedder, paths, embedded};
        };
        if (partial) {
            watcher.partial = [&](const Embedded& soFar) { partial(poolOf(soFar)); };
        }
        return embedder->embed(paths, job, watcher).transform(poolOf);
    });
}

Result<EmbedOutcome> EmbedOutcome::of(const EmbeddedPool& pool)
{
    EmbedOutcome outcome;
    outcome.precision = pool.embedder->encoder().precision;
    outcome.computed = pool.embedded.computed;
    QByteArrayList rows;
    for (qsizetype i = 0; i < pool.paths.size(); ++i) {
        if (const EmbeddedFile& file = pool.embedded.files[i]; file.problem.isEmpty()) {
            outcome.paths << pool.paths[i];
            rows << file.hash;
        } else {
            outcome.skipped.insert(pool.paths[i], file.problem);
        }
    }
    return pool.embedder->features(rows).transform([&](const Features& features) {
        outcome.features = features;
        return outcome;
    });
}

std::unexpected<Error> noneReadable(const QString& root, const QString& file, const QString& why)
{
    return fail("None of the files in %1 could be read. The first is %2: %3.", root, file, why);
}

} // namespace kindred
