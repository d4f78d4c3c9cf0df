#include "pipeline/runassets.h"

#include "base/errors.h"
#include "compute/drift/oddness.h"
#include "compute/metrics/metrics.h"
#include "compute/priors/familiar.h"
#include "features/embedder.h"
#include "platform/locations.h"
#include "results/groups.h"

namespace kindred {
namespace {

/// So many images of a pool outline what a Find model has seen.
constexpr qsizetype kMaxFamiliar = 2000;

Result<std::shared_ptr<FeatureSource>> sourceOfRun(const Run& run, FileHashes& hashes,
                                                   const Job& job)
{
    const EncoderChoice& choice = run.settings.encoder;
    if (!choice.isImported()) {
        TRY_ASSIGN(const ResolvedEncoder encoder, encoderOf(run, job));
        return std::make_shared<Embedder>(encoder, hashes, cacheFolder());
    }
    TRY_ASSIGN(auto source, openFeatureSource(choice, false, hashes, job));
    if (source->key() != run.featureKey) {
        return fail("%1 has changed since the run. Restore it, or run again.", choice.name);
    }
    return source;
}

enum class IfLost : std::uint8_t { Fail, LeaveOut };

Result<Features> featuresFrom(FeatureSource& source, const QList<RunImage>& images, IfLost ifLost,
                              const Job& job)
{
    TRY_ASSIGN(const auto files, embedMissing(source, images, job));
    ContentHashes rows;
    for (qsizetype i = 0; i < images.size(); ++i) {
        if (const auto& [hash, problem] = files.at(i); problem.isEmpty()) {
            rows << hash;
        } else if (ifLost == IfLost::Fail) {
            return fail("The features of %1 are not in the cache, and cannot be made again: %2.",
                        images[i].item.path(), problem.text());
        }
    }
    return source.features(rows);
}

/// The model has seen its reference, so its own scores for that would flatter. Each image that was
/// held out has a rank in the pool, and gets the pool's score at that rank.
std::vector<float> heldOutScores(const Run& run)
{
    std::vector<float> pool;
    for (const ImageIndex i : run.images.indices()) {
        if (run.images[i].problem.isEmpty() && !run.images[i].picked) {
            pool.push_back(static_cast<float>(scoreOf(run.logits[i])));
        }
    }
    std::ranges::sort(pool);
    std::vector<float> scores;
    scores.reserve(run.training.heldOutRanks.size());
    for (const float rank : run.training.heldOutRanks) {
        scores.push_back(pool[std::min(
            pool.size() - 1, static_cast<std::size_t>(rank * static_cast<float>(pool.size())))]);
    }
    return scores;
}

Result<> addFindGuard(SavedModel& model, const Run& run, FeatureSource& source, const Job& job)
{
    QList<RunImage> seen = run.images;
    seen.removeIf([](const RunImage& image) { return !image.problem.isEmpty() || image.picked; });
    const auto end = seen.begin() + std::min(kMaxFamiliar, seen.size());
    std::ranges::partial_sort(seen, end, {}, &RunImage::hash);
    seen.erase(end, seen.end());
    TRY_ASSIGN(const auto pool, featuresFrom(source, seen, IfLost::LeaveOut, job));
    TRY_ASSIGN(const Features& picks,
               featuresFrom(source, run.picks.mid(0, kMaxFamiliar), IfLost::LeaveOut, job));
    TRY_ASSIGN(const Model& guard, familiarityGuard(pool, picks, source.shape().parts));
    model.guard = guard;
    return {};
}

Result<> addReference(SavedModel& model, const Run& run, FeatureSource& source, const Job& job)
{
    // The picks are in the order of their hashes, so the first are a random sample.
    const QList<RunImage> sample = run.picks.mid(0, kMaxReference);
    std::ranges::transform(sample, std::back_inserter(model.referenceFingerprints), fingerprintOf,
                           &RunImage::hash);
    model.referenceScores = heldOutScores(run);
    model.referenceGroups = groupIdsOf(sample);
    model.referenceGroupedBy = run.grouping.picksBy;
    model.flagsOddImages = true;
    TRY_ASSIGN(const Features& features, featuresFrom(source, sample, IfLost::Fail, job));
    model.reference = features.matrix();
    TRY_ASSIGN(const Oddness& oddness,
               Oddness::fit({features, model.referenceGroups}, Device::Cpu, job.stop));
    // A network's graph has no features to measure oddness in.
    if (source.shape().networkInputSize == 0) {
        model.guard = oddness.flagLayers(run.settings.falseFlags);
    }
    if (!model.patches.empty()) {
        TRY_ASSIGN(const Oddness joint, Oddness::fit({features, model.referenceGroups}, Device::Cpu,
                                                     job.stop, model.patches.ofReference.values));
        model.patches.join = joint.joinLayers(run.settings.falseFlags);
    }
    return {};
}

} // namespace

Result<ResolvedEncoder> encoderOf(const Run& run, const Job& job)
{
    const EncoderChoice choice = encoderChoiceOf(run);
    const auto fromModel = [&](const SavedModel& model) {
        return ResolvedEncoder{
            model.encoder,      nearestPrecision(run.featureKey.precision, choice.device),
            choice.device,      model.pixels,
            choice.preparation, choice.tilesAcross(),
            model.second};
    };
    if (!run.applied && !checkEncoder(choice)) {
        return fail("The run's encoder, %1, is no longer there.", choice.name);
    }
    TRY_ASSIGN(ResolvedEncoder encoder,
               run.applied ? readModel(run.applied->model, job).transform(fromModel)
                           : resolveEncoder(choice, job));
    if (run.featureKey.normalization.isEmpty()) {
        encoder.pretrained.useUsualNormalization();
    }
    if (const FeatureKey key = encoder.cacheKey();
        key.model != run.featureKey.model || key.normalization != run.featureKey.normalization) {
        return fail("%1 is not the encoder that the run used any more. Restore it, or run again.",
                    encoder.pretrained.weightsPath);
    }
    return encoder;
}

Result<QList<EmbeddedFile>> embedMissing(FeatureSource& source, const QList<RunImage>& images,
                                         const Job& job)
{
    QList<EmbeddedFile> files;
    QList<qsizetype> missing;
    Items items;
    for (const RunImage& image : images) {
        if (!source.holds(image.hash)) {
            missing << files.size();
            items << image.item;
        }
        files << EmbeddedFile{image.hash, {}};
    }
    TRY_ASSIGN(const Embedded& embedded, source.embed(items, job));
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

EncoderChoice encoderChoiceOf(const Run& run)
{
    EncoderChoice choice = run.settings.encoder;
    choice.device = chooseDevice(nameOf(choice.device)).value_or(Device::Cpu);
    if (choice.name != kNoEncoder && !choice.isImported()) {
        choice.settings["precision"] =
            nameOf(nearestPrecision(run.featureKey.precision, choice.device));
    }
    return choice;
}

Result<> withFeaturesOf(const Run& run, const QList<RunImage>& images, const Job& job,
                        const std::function<Result<>(const Features&, const FeatureSource&)>& use)
{
    FileHashes hashes;
    TRY_ASSIGN(const auto source, sourceOfRun(run, hashes, job));
    TRY_ASSIGN(const Features features, featuresFrom(*source, images, IfLost::Fail, job));
    return use(features, *source);
}

Result<SavedModel> savedModelOf(const Run& run, const Job& job)
{
    if (run.settings.encoder.isImported()) {
        return fail("%1", kNoModelOfImported);
    }
    if (run.applied) {
        return fail("This run trained nothing. Its model is in %1.", run.applied->model);
    }
    if (run.model.empty()) {
        return fail("%1", kNoModelOfDetections);
    }
    TRY_ASSIGN(const ResolvedEncoder& encoder, encoderOf(run, job));
    SavedModel model{run.settings, encoder.pretrained, QString::fromUtf8(nameOf(encoder.precision)),
                     run.model,    run.threshold,      run.pickCount};
    model.pixels = encoder.pixels;
    model.second = encoder.second;
    model.patches = run.patchModel;
    model.sort = run.sort;
    model.settings.detections.clear();
    model.settings.encoder.name = portableName(run.settings.encoder);
    if (!groupByNames().contains(model.settings.groupBy)) {
        // A list of groups is about the training images alone.
        model.settings.groupBy = RunSettings().groupBy;
    }
    if (!run.isDrift() && encoder.inputSize() > 0) {
        return model;
    }
    FileHashes hashes;
    Embedder source(encoder, hashes, cacheFolder());
    TRY(run.isDrift() ? addReference(model, run, source, job)
                      : addFindGuard(model, run, source, job));
    TRY(source.checkIntact());
    return model;
}

} // namespace kindred
