#include "pipeline/scoring.h"

#include "base/errors.h"

#include <Qt>

using namespace Qt::StringLiterals;

namespace kindred {

Result<> scoreImages(const Model& model, const FeatureSource& source, const ImageIndices& images,
                     const Job& job, Run& run)
{
    const Device device = run.settings.encoder.device;
    const qsizetype block = rowsAtOnce(source.shape().modelInputSize(), device);
    for (qsizetype first = 0; first < images.size(); first += block) {
        if (job.stop.stop_requested()) {
            return stopped();
        }
        job.report({u"Scoring"_s, first, images.size(), Progress::Unit::Images});
        ContentHashes hashes;
        for (const ImageIndex i : images.mid(first, block)) {
            hashes << run.images[i].hash;
        }
        TRY_ASSIGN(const Features& inputs, source.modelInputs(hashes));
        TRY_ASSIGN(const auto logits, applyModel(model, inputs.matrix(), device));
        for (qsizetype row = 0; row < hashes.size(); ++row) {
            run.logits[images[first + row]] = logits.values[row];
        }
    }
    return {};
}

} // namespace kindred
