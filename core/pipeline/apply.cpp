#include "pipeline/apply.h"

#include "base/errors.h"
#include "base/translation.h"
#include "base/words.h"
#include "compute/drift/screening.h"
#include "compute/groups/likeness.h"
#include "dataset/changes.h"
#include "dataset/rangesurvey.h"
#include "features/embedder.h"
#include "pipeline/embed.h"
#include "pipeline/savedscoring.h"
#include "pipeline/screening.h"
#include "pipeline/shiftwords.h"
#include "pipeline/trainingset.h"
#include "platform/locations.h"
#include "platform/paths.h"
#include "results/measures.h"

#include <QElapsedTimer>
#include <QFileInfo>
#include <QSet>
#include <Qt>

namespace kindred {
namespace {

Result<> groupBatch(const SavedModel& model, const GroupBy& groupBy, const FeatureSource& source,
                    const Job& job, Run& run)
{
    TrustedGrouping trusted{GroupSources::parse(model.referenceGroupedBy)};
    if (run.isDrift()) {
        TRY_ASSIGN(const auto spread, spreadOf(model.reference));
        trusted.spread = spread;
    }
    run.warn("unmatched_paths", groupBy.warning);
    TRY_ASSIGN(const GroupSources& sources,
               assignGroups(run.images, groupBy, source, job, trusted));
    run.grouping = {sources.text(), model.referenceGroupedBy, countGroups(run.images),
                    countGroups(model.referenceGroups, model.reference.rows)};
    return {};
}

/// The flags and the test are those of a Drift run, on the reference that the model carries. So
/// they also notice kinds of shift that the model has never seen.
Result<> judge(const SavedModel& model, bool flagsOddImages, const FeatureSource& source,
               const Job& job, Run& run)
{
    const QSet<QByteArray> known(model.referenceFingerprints.begin(),
                                 model.referenceFingerprints.end());
    for (RunImage& image : run.images) {
        image.picked = image.problem.isEmpty() && known.contains(fingerprintOf(image.hash));
    }
    countCopies(run);
    const GroupedFeatures reference{model.reference, model.referenceGroups};
    TRY_ASSIGN(const auto screened, screenRun(run, source, reference, model.patches, job));
    TRY_ASSIGN(const auto verdict,
               withEstimatedShare(screened.ofDistinct.verdict, screened.fresh, reference,
                                  run.settings.encoder.device, job.stop));
    if (flagsOddImages) {
        addFlags(run, screened);
    }
    run.driftResult().verdict = ofWholePool(verdict, run, screened.fresh.features.rows());
    if (verdict.drift()) {
        describeShift(run, job);
        const double flagged = positiveRate(run.logits, run.threshold);
        if (verdict.frozen == 0 && flagged < run.driftResult().verdict.share.value / 2) {
            run.warn(
                "unlearned_shift",
                kindred::tr("The model flags only %1 of %2, so this is not the kind of shift that "
                            "it learned. Run Drift on that batch to see which images have shifted.")
                    .arg(percentText(flagged), QFileInfo(run.poolFolder).fileName()));
        }
    }
    return {};
}

Result<> assess(const SavedModel& model, const GroupBy& groupBy, bool flagsOddImages,
                const FeatureSource& source, const Job& job, Run& run)
{
    TRY(scoreBatch(model, source, job, run));
    TRY(groupBatch(model, groupBy, source, job, run));
    return run.isDrift() ? judge(model, flagsOddImages, source, job, run) : Result<>();
}

} // namespace

Result<> applySaved(const ApplyRequest& request, FileHashes& hashes, const Job& job,
                    const std::function<void(const Run&)>& take, const SkipReporter& skipped)
{
    QElapsedTimer clock;
    clock.start();
    TRY_ASSIGN(const auto model, modelFor(request, job));
    TRY_ASSIGN(ResolvedEncoder encoder, encoderFor(model, request));
    QStringList batches;
    std::ranges::transform(request.batches, std::back_inserter(batches), normalPath);
    TRY_ASSIGN(const auto groupBy,
               GroupBy::read(request.groupBy.value_or(model.settings.groupBy), batches));
    const bool flagsOddImages = model.flagsOddImages || request.falseFlags;
    std::optional<Embedder> source;
    for (const QString& batch : std::as_const(batches)) {
        TRY_ASSIGN(const Scan scan, scanFolder(batch, job));
        // A model that has met no file with wide samples takes the first batch that has them.
        TRY_ASSIGN(const auto survey,
                   surveyRange(FileSample(scan.images), encoder.preparation.rendering, job));
        if (std::exchange(encoder.preparation.rendering.range, survey.range) != survey.range ||
            !source) {
            source.emplace(encoder, hashes, cacheFolder());
        }
        if (!model.patches.empty()) {
            EncoderChoice choice = model.settings.encoder;
            choice.detail = Detail::Patches;
            planDetail(choice, FileSample(scan.images)).tellCost(job);
        }
        Run run = newRun(model, request, batch, *source);
        TRY_ASSIGN(const Embedded embedded, source->embed(scan.images, job, {skipped}));
        run.embedded = embedded.computed;
        run.images = imagesOf(scan.images, embedded);
        const Result<> done = assess(model, groupBy, flagsOddImages, *source, job, run);
        // Damaged features would explain a failure too.
        TRY(source->checkIntact());
        TRY(done);
        run.prior = Prior::given(positiveRate(run.logits, run.threshold));
        run.warn("white_level", survey.warnings);
        run.warn("passed_over", scan.passedOver.warning());
        run.warn("folder_changed",
                 changesDuring(scan, run.poolFolder, contentOf(run, hashes), job));
        run.warn("cache_limit", run.embedded > 0 ? source->trim() : QString());
        run.passedOver = scan.passedOver;
        run.seconds = static_cast<double>(clock.restart()) / 1000;
        take(run);
    }
    return {};
}

QString conceptNameFor(const QString& model)
{
    return QFileInfo(normalPath(model)).fileName();
}

QList<RunSummary> batchesLike(const RunSummary& run, QList<RunSummary> history)
{
    if (!run.applied || !run.isDrift()) {
        return {};
    }
    std::ranges::sort(history, {}, &RunSummary::id);
    if (run.id == 0) {
        history << run;
    }
    QList<RunSummary> batches;
    for (const RunSummary& other : std::as_const(history)) {
        if (other.applied && other.applied->modelId == run.applied->modelId) {
            const auto same = std::ranges::find(batches, other.poolFolder, &RunSummary::poolFolder);
            (same == batches.end() ? batches.emplaceBack() : *same) = other;
        }
    }
    return batches;
}

} // namespace kindred
