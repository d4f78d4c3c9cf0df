#include "features/featuresource.h"

#include "base/errors.h"
#include "base/log.h"
#include "features/embedder.h"
#include "features/importedfeatures.h"

namespace kindred {

Result<std::shared_ptr<FeatureSource>>
openFeatureSource(const EncoderChoice& choice, bool withPatches, FileHashes& hashes, const Job& job)
{
    std::shared_ptr<FeatureSource> source;
    if (choice.isImported()) {
        TRY_ASSIGN(source, importFeatures(choice.featureFiles, hashes, job));
    } else {
        TRY_ASSIGN(ResolvedEncoder encoder, resolveEncoder(choice, job));
        encoder.pretrained.config.patches = withPatches;
        source = std::make_shared<Embedder>(encoder, hashes, cacheFolder());
    }
    qCInfo(logFeatures) << "Features come from" << choice.name << "as" << source->key().text();
    return source;
}

} // namespace kindred
