#include "pipeline/scoring.h"

#include "base/errors.h"
#include "base/translation.h"

#include <Qt>

namespace kindred {

Result<Matrix> outputsFor(const Model& model, const FeatureSource& source,
                          const ImageIndices& images, const Job& job, const Run& run)
{
    const Device device = run.settings.encoder.device;
    const qsizetype block = rowsAtOnce(source.shape().modelInputSize(), device);
    Matrix outputs;
    for (qsizetype first = 0; first < images.size(); first += block) {
        if (job.stop.stop_requested()) {
            return stopped();
        }
        job.report({kindred::tr("Scoring"), first, images.size(), Progress::Unit::Images});
        ContentHashes hashes;
        for (const ImageIndex i : images.mid(first, block)) {
            hashes << run.images[i].hash;
        }
        TRY_ASSIGN(const Features& inputs, source.modelInputs(hashes));
        TRY_ASSIGN(const auto logits, applyModel(model, inputs.matrix(), device));
        for (qsizetype row = 0; row < hashes.size(); ++row) {
            outputs.append(logits.row(row));
        }
    }
    return outputs;
}

Result<> scoreImages(const Model& model, const FeatureSource& source, const ImageIndices& images,
                     const Job& job, Run& run)
{
    TRY_ASSIGN(const Matrix logits, outputsFor(model, source, images, job, run));
    for (qsizetype row = 0; row < images.size(); ++row) {
        run.logits[images[row]] = logits.values[row];
    }
    return {};
}

Result<Matrix> joinedWithHeats(const Matrix& logits, const PatchModel& model,
                               const FeatureSource& source, const ImageIndices& images,
                               const Job& job, Run& run)
{
    job.report({kindred::tr("Looking at patches")});
    ContentHashes hashes;
    for (const ImageIndex i : images) {
        hashes << run.images.at(i).hash;
    }
    TRY_ASSIGN(const Bags bags, source.patches(hashes));
    TRY_ASSIGN(const BagHeats found, heatsOf(model, bags, run.settings.encoder.device, job.stop));
    Matrix both = Matrix::zeros(logits.rows, 2 * logits.cols);
    for (qsizetype row = 0; row < images.size(); ++row) {
        const auto heats = std::span(found.heats).subspan(row * logits.cols, logits.cols);
        std::ranges::copy(heats, std::ranges::copy(logits.row(row), both.row(row).begin()).out);
        run.images[images[row]].peak =
            inWholeImage(found.peaks[row], run.settings.encoder.preparation.crop);
    }
    return applyModel(model.join, both, Device::Cpu);
}

std::vector<Box> withinCrop(const QList<Box>& boxes, const Crop& crop)
{
    const QRectF kept = crop.keptPart();
    const auto across = [&](float x) {
        return static_cast<float>((x - kept.left()) / kept.width());
    };
    const auto down = [&](float y) { return static_cast<float>((y - kept.top()) / kept.height()); };
    std::vector<Box> inside;
    for (const Box& box : boxes) {
        const Box moved{across(box.left), down(box.top), across(box.right), down(box.bottom),
                        box.wanted};
        if (moved.right >= 0 && moved.bottom >= 0 && moved.left <= 1 && moved.top <= 1) {
            inside.push_back(moved);
        }
    }
    return inside;
}

Spot inWholeImage(Spot spot, const Crop& crop)
{
    const QRectF kept = crop.keptPart();
    return {static_cast<float>(kept.left() + spot.x * kept.width()),
            static_cast<float>(kept.top() + spot.y * kept.height())};
}

} // namespace kindred
