#include "pipeline/embed.h"

#include "base/errors.h"
#include "platform/locations.h"

namespace kindred {

QMap<QString, QString> EmbeddedPool::skipped() const
{
    QMap<QString, QString> reasons;
    for (qsizetype i = 0; i < paths.size(); ++i) {
        if (const QString& problem = embedded.files[i].problem; !problem.isEmpty()) {
            reasons.insert(paths[i], problem);
        }
    }
    return reasons;
}

KnownContent EmbeddedPool::content(FileHashes& hashes) const
{
    return {paths, [files = embedded.files](qsizetype i) { return files[i].hash; }, hashes};
}

Result<EmbeddedPool> embedPool(const QStringList& paths, const EncoderChoice& encoder,
                               FileHashes& hashes, const Job& job, EmbedWatcher watcher,
                               const std::function<void(EmbeddedPool)>& partial)
{
    TRY_ASSIGN(const ResolvedEncoder& resolved, resolveEncoder(encoder, job));
    const auto embedder = std::make_shared<Embedder>(resolved, hashes, cacheFolder());
    const auto poolOf = [&](const Embedded& embedded) {
        return EmbeddedPool{encoder, embedder, paths, embedded};
    };
    if (partial) {
        watcher.partial = [&](const Embedded& soFar) { partial(poolOf(soFar)); };
    }
    return embedder->embed(paths, job, watcher).transform(poolOf);
}

Result<EmbedOutcome> EmbedOutcome::of(const EmbeddedPool& pool)
{
    EmbedOutcome outcome;
    outcome.precision = pool.embedder->encoder().precision;
    outcome.computed = pool.embedded.computed;
    outcome.skipped = pool.skipped();
    QByteArrayList rows;
    for (qsizetype i = 0; i < pool.paths.size(); ++i) {
        if (const EmbeddedFile& file = pool.embedded.files[i]; file.problem.isEmpty()) {
            outcome.paths << pool.paths[i];
            rows << file.hash;
        }
    }
    TRY_ASSIGN(const Features& features, pool.embedder->features(rows));
    outcome.features = features;
    return outcome;
}

std::unexpected<Error> noneReadable(const QString& root, const QString& file, const QString& why)
{
    return fail("None of the files in %1 could be read. The first is %2: %3.", root, file, why);
}

} // namespace kindred
