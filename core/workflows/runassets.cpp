#include "workflows/runassets.h"

#include "base/errors.h"
#include "base/locations.h"
#include "compute/metrics/metrics.h"

namespace kindred {
namespace {

/// Past this, a larger reference adds little to a verdict but time.
constexpr qsizetype kMostReference = 5000;

Result<ResolvedEncoder> encoderOf(const Run& run, const Job& job)
{
    const EncoderChoice choice = encoderChoiceOf(run);
    const auto fromModel = [&](const SavedModel& model) {
        return ResolvedEncoder{model.encoder,
                               nearestPrecision(precisionIn(run.features), choice.device),
                               choice.device, model.pixels, choice.preparation};
    };
    if (!run.applied && !checkEncoder(choice)) {
        return fail("The run's encoder, %1, is no longer there.", choice.name);
    }
    return (run.applied ? readModel(run.applied->model, job).transform(fromModel)
                        : resolveEncoder(choice, job))
        .and_then([&](const ResolvedEncoder& encoder) -> Result<ResolvedEncoder> {
            if (encoder.cacheKey().section(u'-', 0, 2) != run.features.section(u'-', 0, 2)) {
                return fail(
                    "%1 is not the encoder that the run used any more. Restore it, or run again.",
                    encoder.checkpoint.weightsPath);
            }
            return encoder;
        });
}

Result<Features> featuresFrom(const ResolvedEncoder& encoder, const QList<RunImage>& images,
                              const Job& job)
{
    FileHashes hashes;
    Embedder embedder(encoder, hashes, cacheFolder());
    QByteArrayList rows;
    QList<qsizetype> missing;
    QStringList paths;
    for (const RunImage& image : images) {
        if (!embedder.holds(image.hash)) {
            missing << rows.size();
            paths << image.path;
        }
        rows << image.hash;
    }
    return embedder.embed(paths, job).and_then([&](const Embedded& embedded) -> Result<Features> {
        for (qsizetype i = 0; i < missing.size(); ++i) {
            const auto& [hash, problem] = embedded.files[i];
            QByteArray& row = rows[missing[i]];
            if (!problem.isEmpty() || (!row.isEmpty() && row != hash)) {
                return fail(
                    "The features of %1 are not in the cache, and cannot be made again: %2.",
                    paths[i],
                    problem.isEmpty() ? QStringLiteral("it has changed since the run") : problem);
            }
            row = hash;
        }
        return embedder.features(rows);
    });
}

/// The model has seen its reference, so its own scores for that would flatter. Each image that was
/// held out has a rank in the pool, and gets the pool's score at that rank.
std::vector<float> heldOutScores(const Run& run)
{
    std::vector<float> pool;
    for (qsizetype i = 0; i < run.images.size(); ++i) {
        if (run.images[i].problem.isEmpty() && !run.images[i].picked) {
            pool.push_back(static_cast<float>(scoreOf(run.logits[i])));
        }
    }
    std::ranges::sort(pool);
    std::vector<float> scores;
    scores.reserve(run.heldOutRanks.size());
    for (const float rank : run.heldOutRanks) {
        scores.push_back(pool[std::min(
            pool.size() - 1, static_cast<std::size_t>(rank * static_cast<float>(pool.size())))]);
    }
    return scores;
}

} // namespace

EncoderChoice encoderChoiceOf(const Run& run)
{
    EncoderChoice choice = run.settings.encoder;
    choice.device = chooseDevice(nameOf(choice.device)).value_or(Device::Cpu);
    if (choice.name != kNoEncoder) {
        choice.settings["precision"] =
            nameOf(nearestPrecision(precisionIn(run.features), choice.device));
    }
    return choice;
}

Result<Features> featuresOf(const Run& run, const QList<RunImage>& images, const Job& job)
{
    return encoderOf(run, job).and_then(
        [&](const ResolvedEncoder& encoder) { return featuresFrom(encoder, images, job); });
}

Result<SavedModel> savedModelOf(const Run& run, const Job& job)
{
    if (run.applied) {
        return fail("This run trained nothing. Its model is in %1.", run.applied->model);
    }
    return encoderOf(run, job).and_then([&](const ResolvedEncoder& encoder) -> Result<SavedModel> {
        SavedModel model{
            run.settings, encoder.checkpoint, QString::fromUtf8(nameOf(encoder.precision)),
            run.model,    run.threshold,      run.pickCount};
        model.pixels = encoder.pixels;
        model.settings.encoder.name = portableName(run.settings.encoder);
        if (!run.shift) {
            return model;
        }
        // The picks are in the order of their hashes, so the first are a random sample.
        const QList<RunImage> sample = run.picks.mid(0, kMostReference);
        std::ranges::transform(sample, std::back_inserter(model.referenceHashes), &RunImage::hash);
        model.referenceScores = heldOutScores(run);
        return featuresFrom(encoder, sample, job).transform([&](const Features& features) {
            model.reference = features.matrix();
            return std::move(model);
        });
    });
}

} // namespace kindred
