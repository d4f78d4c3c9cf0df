#include "pipeline/apply.h"

#include "base/errors.h"
#include "base/words.h"
#include "compute/drift/screening.h"
#include "compute/groups/likeness.h"
#include "dataset/changes.h"
#include "dataset/rangesurvey.h"
#include "features/embedder.h"
#include "models/modelfolder.h"
#include "pipeline/embed.h"
#include "pipeline/scoring.h"
#include "pipeline/screening.h"
#include "pipeline/shiftwords.h"
#include "pipeline/trainingset.h"
#include "platform/locations.h"
#include "platform/paths.h"
#include "results/measures.h"
#include "results/sortresults.h"

#include <QElapsedTimer>
#include <QFileInfo>
#include <QSet>
#include <Qt>

#include <cmath>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

Result<SavedModel> modelFor(const ApplyRequest& request, const Job& job)
{
    TRY_ASSIGN(SavedModel model, readModel(request.model, job));
    if (request.detail == Detail::Patches && model.patches.empty()) {
        return misuse("%1 has not learned from patches, so it cannot look at them.", request.model);
    }
    if (request.detail == Detail::Whole && !model.patches.empty()) {
        if (!model.sort.classes.isEmpty()) {
            return misuse("%1 sorts by patches, and cannot do without them.", request.model);
        }
        model.patches = {};
        model.settings.encoder.settings.erase("tiles");
        // Find's threshold is for the joined score. Its head alone is cut at a half.
        model.threshold = model.settings.task == Task::Find ? 0.5 : model.threshold;
    }
    return model;
}

Run newRun(const SavedModel& model, const ApplyRequest& request, const QString& root,
           const FeatureSource& source)
{
    Run run;
    run.taskId = request.taskId;
    run.started = QDateTime::currentDateTimeUtc();
    run.settings = model.settings;
    run.settings.encoder.device = request.device;
    run.settings.encoder.preparation = source.encoder()->preparation;
    run.featureKey = source.key();
    run.settings.encoder.detail = request.detail;
    run.detail = model.patches.empty() ? DetailOutcome::Whole : DetailOutcome::Patches;
    run.pickCount = model.examples;
    run.threshold = run.ownThreshold = model.threshold;
    run.settings.groupBy = request.groupBy.value_or(model.settings.groupBy);
    run.settings.falseFlags = request.falseFlags.value_or(model.settings.falseFlags);
    run.poolFolder = root;
    run.applied = {model.folder, model.id};
    run.sort = model.sort;
    run.taskId = run.isSort() ? TaskId::Sort : run.taskId;
    if (model.settings.task == Task::Drift) {
        run.taskId = std::min(request.taskId, TaskId::Drift);
        run.result = DriftResult();
        if (run.featureKey.precision != model.precision) {
            run.warn(
                "other_precision",
                u"The reference was embedded in %1 and this batch in %2. In a very large batch, that alone can show as drift."_s
                    .arg(model.precision, run.featureKey.precision));
        }
    }
    return run;
}

/// Lowers the logits of the images that are unlike all that a Find or Sort model was trained on.
Result<> holdBack(const SavedModel& model, const FeatureSource& source,
                  const ImageIndices& readable, const Job& job, Matrix& logits, Run& run)
{
    TRY_ASSIGN(const Matrix ceilings, outputsFor(model.guard, source, readable, job, run));
    for (std::int64_t row = 0; row < logits.rows; ++row) {
        run.findResult().heldBack += ceilings.values[row] < 0 ? 1 : 0;
        for (float& logit : logits.row(row)) {
            logit = std::min(logit, ceilings.values[row]);
        }
    }
    if (run.findResult().heldBack > 0) {
        run.warn(
            "held_back",
            u"The model held back on %1, which %2 unlike all that it was trained on. None of those is predicted wanted."_s
                .arg(countText(run.findResult().heldBack, u"image"_s),
                     run.findResult().heldBack == 1 ? u"is"_s : u"are"_s));
    }
    return {};
}

Result<> scoreBatch(const SavedModel& model, const FeatureSource& source, const Job& job, Run& run)
{
    ImageIndices readable;
    for (const ImageIndex i : run.images.indices()) {
        if (run.images[i].problem.isEmpty()) {
            readable << i;
        }
    }
    if (readable.isEmpty()) {
        return noneReadable(run.poolFolder, run.images.first().item.path(),
                            run.images.first().problem.text());
    }
    TRY_ASSIGN(Matrix logits, outputsFor(model.head, source, readable, job, run));
    if (!run.isDrift() && !model.patches.empty()) {
        TRY_ASSIGN(logits, joinedWithHeats(logits, model.patches, source, readable, job, run));
    }
    // Drift's guard is left to `judge`, which can flag at another rate.
    if (!run.isDrift() && !model.guard.empty()) {
        TRY(holdBack(model, source, readable, job, logits, run));
    }
    QList<float>& all = run.isSort() ? run.classLogits : run.logits;
    all.fill(NAN, run.images.size() * logits.cols);
    for (std::int64_t row = 0; row < logits.rows; ++row) {
        std::ranges::copy(logits.row(row), all.begin() + readable[row] * logits.cols);
    }
    if (run.isSort()) {
        run = withoutFocus(std::move(run));
    }
    return {};
}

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
                u"The model flags only %1 of %2, so this is not the kind of shift that it learned. Run Drift on that batch to see which images have shifted."_s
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
    TRY_ASSIGN(const auto precision, request.precision == "auto"
                                         ? nearestPrecision(model.precision, request.device)
                                         : choosePrecision(request.precision, request.device));
    ResolvedEncoder encoder = model.shape();
    encoder.precision = precision;
    encoder.device = request.device;
    encoder.pretrained.config.patches = !model.patches.empty();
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
