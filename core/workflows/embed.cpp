#include "workflows/embed.h"

#include "base/errors.h"
#include "base/locations.h"

namespace kindred {

Result<EmbedOutcome> embedFiles(const EmbedRequest& request, FileHashes& hashes, const Job& job,
                                const Embedder::Skipped& skipped)
{
    const auto encoder = resolveEncoder(request.encoder, job);
    if (!encoder) {
        return passOn(encoder);
    }
    Embedder embedder(*encoder, hashes, cacheFolder());
    const auto embedded = embedder.embed(request.paths, job, skipped);
    if (!embedded) {
        return passOn(embedded);
    }
    EmbedOutcome outcome;
    outcome.parts = encoder->parts();
    outcome.precision = encoder->precision;
    outcome.computed = embedded->computed;
    QByteArrayList rows;
    for (qsizetype i = 0; i < request.paths.size(); ++i) {
        if (const EmbeddedFile& file = embedded->files[i]; file.problem.isEmpty()) {
            outcome.paths << request.paths[i];
            rows << file.hash;
        } else {
            outcome.skipped.insert(request.paths[i], file.problem);
        }
    }
    if (request.wantFeatures) {
        auto features = embedder.features(rows);
        if (!features) {
            return passOn(features);
        }
        outcome.features = std::move(*features);
    }
    return outcome;
}

std::unexpected<Error> noneReadable(const QString& root, const QString& file, const QString& why)
{
    return fail("None of the files in %1 could be read. The first is %2: %3.", root, file, why);
}

} // namespace kindred
