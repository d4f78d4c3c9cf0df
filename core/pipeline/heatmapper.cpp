#include "pipeline/heatmapper.h"

#include "base/errors.h"
#include "features/embedder.h"
#include "pipeline/runassets.h"
#include "platform/locations.h"
#include "results/wording.h"

namespace kindred {

Result<HeatMapper> HeatMapper::open(const Run& run, FileHashes& hashes, const Job& job)
{
    if (run.detail != DetailOutcome::Patches) {
        return fail("%1", whyNoHeatMaps(run));
    }
    HeatMapper mapper;
    mapper.m_model = run.patchModel;
    if (run.applied) {
        TRY_ASSIGN(const SavedModel model, readModel(run.applied->model, job));
        if (model.id != run.applied->modelId) {
            return fail("%1 is no longer the model that gave these scores.", model.folder);
        }
        mapper.m_model = model.patches;
    }
    if (mapper.m_model.empty()) {
        return failure("The run has no model of patches.");
    }
    TRY_ASSIGN(ResolvedEncoder encoder, encoderOf(run, job));
    encoder.pretrained.config.patches = true;
    mapper.m_source = std::make_shared<Embedder>(encoder, hashes, cacheFolder());
    return mapper;
}

Result<std::vector<HeatMap>> HeatMapper::mapsOf(const QList<RunImage>& images, const Job& job) const
{
    TRY_ASSIGN(const QList<EmbeddedFile> files, embedMissing(*m_source, images, job));
    std::vector<Result<Matrix>> heats(images.size());
    inParallel(images.size(), [&](std::int64_t i) {
        if (files.at(i).problem.isEmpty() && !job.stop.stop_requested()) {
            heats[i] = m_source->patches({files.at(i).hash}).and_then([this](const Bags& bags) {
                return heatMapOf(m_model, bags[0]);
            });
        }
    });
    std::vector<HeatMap> maps;
    for (const Result<Matrix>& heat : heats) {
        TRY(heat);
        maps.push_back({*heat, m_source->encoder()->preparation.crop.keptPart()});
    }
    return job.stop.stop_requested() ? stopped() : Result<std::vector<HeatMap>>(maps);
}

} // namespace kindred
