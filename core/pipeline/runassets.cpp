#include "pipeline/runassets.h"

#include "base/errors.h"
#include "compute/drift/oddness.h"
#include "compute/metrics/metrics.h"
#include "compute/priors/familiar.h"
#include "platform/locations.h"
#include "results/groups.h"

namespace kindred {
namespace {

/// So many images of a pool outline what a Find model has seen.
constexpr qsizetype kMaxFamiliar = 2000;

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
    TRY_ASSIGN(ResolvedEncoder encoder,
               run.applied ? readModel(run.applied->model, job).transform(fromModel)
                           : resolveEncoder(choice, job));
    if (normalizationIn(run.features).isEmpty()) {
        encoder.pretrained.useUsualNormalization();
    }
    if (encoder.cacheKey().section(u'-', 0, 2) != run.features.section(u'-', 0, 2) ||
        normalizationIn(encoder.cacheKey()) != normalizationIn(run.features)) {
        return fail("%1 is not the encoder that the run used any more. Restore it, or run again.",
                    encoder.pretrained.weightsPath);
    }
    return encoder;
}

/// Embeds those of `images` that the cache lacks. Gives what became of each, as its file is now.
Result<QList<EmbeddedFile>> embedMissing(Embedder& embedder, const QList<RunImage>& images,
                                         const Job& job)
{
    QList<EmbeddedFile> files;
    QList<qsizetype> missing;
    QStringList paths;
    for (const RunImage& image : images) {
        if (!embedder.holds(image.hash)) {
            missing << files.size();
            paths << image.path;
        }
        files << EmbeddedFile{image.hash, {}};
    }
    TRY_ASSIGN(const Embedded& embedded, embedder.embed(paths, job));
    for (qsizetype i = 0; i < missing.size(); ++i) {
        EmbeddedFile now = embedded.files[i];
        EmbeddedFile& file = files[missing[i]];
        if (now.problem.isEmpty() && !file.hash.isEmpty() && file.hash != now.hash) {
            now.problem = QStringLiteral("it has changed since the run");
        }
        file = now;
    }
    return files;
}

enum class IfLost : std::uint8_t { Fail, LeaveOut };

Result<Features> featuresFrom(Embedder& embedder, const QList<RunImage>& images, IfLost ifLost,
                              const Job& job)
{
    TRY_ASSIGN(const auto files, embedMissing(embedder, images, job));
    QByteArrayList rows;
    for (qsizetype i = 0; i < images.size(); ++i) {
        if (const auto& [hash, problem] = files.at(i); problem.isEmpty()) {
            rows << hash;
        } else if (ifLost == IfLost::Fail) {
            return fail("The features of %1 are not in the cache, and cannot be made again: %2.",
                        images[i].path, problem);
        }
    }
    return embedder.features(rows);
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

Result<> addFindGuard(SavedModel& model, const Run& run, Embedder& embedder, const Job& job)
{
    QList<RunImage> seen = run.images;
    seen.removeIf([](const RunImage& image) { return !image.problem.isEmpty() || image.picked; });
    const auto end = seen.begin() + std::min(kMaxFamiliar, seen.size());
    std::ranges::partial_sort(seen, end, {}, &RunImage::hash);
    seen.erase(end, seen.end());
    TRY_ASSIGN(const auto pool, featuresFrom(embedder, seen, IfLost::LeaveOut, job));
    TRY_ASSIGN(const Features& picks,
               featuresFrom(embedder, run.picks.mid(0, kMaxFamiliar), IfLost::LeaveOut, job));
    TRY_ASSIGN(const Model& guard, familiarityGuard(pool, picks, embedder.encoder().parts()));
    model.guard = guard;
    return {};
}

Result<> addReference(SavedModel& model, const Run& run, Embedder& embedder, const Job& job)
{
    // The picks are in the order of their hashes, so the first are a random sample.
    const QList<RunImage> sample = run.picks.mid(0, kMaxReference);
    std::ranges::transform(sample, std::back_inserter(model.referenceFingerprints), fingerprintOf,
                           &RunImage::hash);
    model.referenceScores = heldOutScores(run);
    model.referenceGroups = groupIdsOf(sample);
    model.referenceGroupedBy = run.grouping.picksBy;
    model.flagsOddImages = true;
    TRY_ASSIGN(const Features& features, featuresFrom(embedder, sample, IfLost::Fail, job));
    model.reference = features.matrix();
    TRY_ASSIGN(const Oddness& oddness,
               Oddness::fit({features, model.referenceGroups}, Device::Cpu, job.stop));
    // A network's graph has no features to measure oddness in.
    if (embedder.encoder().inputSize() == 0) {
        model.guard = oddness.flagLayers(run.settings.falseFlags);
    }
    return {};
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

Result<> withFeaturesOf(const Run& run, const QList<RunImage>& images, const Job& job,
                        const std::function<Result<>(const Features&, const Embedder&)>& use)
{
    TRY_ASSIGN(const ResolvedEncoder& encoder, encoderOf(run, job));
    FileHashes hashes;
    Embedder embedder(encoder, hashes, cacheFolder());
    TRY_ASSIGN(const Features& features, featuresFrom(embedder, images, IfLost::Fail, job));
    return use(features, embedder);
}

Result<SavedModel> savedModelOf(const Run& run, const Job& job)
{
    if (run.applied) {
        return fail("This run trained nothing. Its model is in %1.", run.applied->model);
    }
    TRY_ASSIGN(const ResolvedEncoder& encoder, encoderOf(run, job));
    SavedModel model{run.settings, encoder.pretrained, QString::fromUtf8(nameOf(encoder.precision)),
                     run.model,    run.threshold,      run.pickCount};
    model.pixels = encoder.pixels;
    model.settings.encoder.name = portableName(run.settings.encoder);
    if (!groupByNames().contains(model.settings.groupBy)) {
        // A list of groups is about the training images alone.
        model.settings.groupBy = RunSettings().groupBy;
    }
    if (!run.shift && encoder.inputSize() > 0) {
        return model;
    }
    FileHashes hashes;
    Embedder embedder(encoder, hashes, cacheFolder());
    TRY(run.shift ? addReference(model, run, embedder, job)
                  : addFindGuard(model, run, embedder, job));
    TRY(embedder.checkIntact());
    return model;
}

} // namespace kindred
