#include "pipeline/learn.h"

#include "base/errors.h"
#include "base/log.h"
#include "base/translation.h"
#include "base/words.h"
#include "compute/patches/patchbank.h"
#include "dataset/rangesurvey.h"
#include "features/embedder.h"
#include "pipeline/networkrun.h"
#include "pipeline/recorder.h"
#include "pipeline/scoring.h"
#include "pipeline/screening.h"
#include "pipeline/settingscheck.h"
#include "pipeline/shiftwords.h"
#include "pipeline/sorting.h"
#include "pipeline/trainingcheckpoint.h"
#include "platform/locations.h"
#include "results/measures.h"
#include "results/predictions.h"

#include <QElapsedTimer>
#include <Qt>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

double secondsOn(const QElapsedTimer& clock)
{
    return static_cast<double>(clock.elapsed()) / 1000;
}

/// The result for a pool with too few new images to learn from. Only their oddness flags them.
Trained untrained(const TrainingSet& set)
{
    constexpr float kNever = -30;
    const Layer never{.weight = Matrix::zeros(1, set.source->shape().modelInputSize()),
                      .bias = {1, 1, {kNever}}};
    const Verdict& verdict = set.input.screening->verdict;
    return {.prior = verdict.share,
            .verdict = verdict,
            .step = {.logits = std::vector(set.imageOf.size(), kNever),
                     .model = {never},
                     .stop = Stop{0, set.imageOf.isEmpty() ? "identical" : "too_few"}},
            .learnedFrom = set.input.pool.rows(),
            .examplesUsed = set.input.positives.rows()};
}

Result<> trainRun(const Method& method, const TrainingSet& set, const Job& job,
                  const LearnWatcher& watcher, Run& run)
{
    Recorder recorder(set, run);
    if (run.isDrift() && set.imageOf.size() < kMinToTrain) {
        return recorder.finish(untrained(set));
    }
    if (!run.corrections.isEmpty() && run.pickCount > 0 && !method.info().steerable) {
        run.warn("labels_unused", kindred::tr("%1 learns from the examples alone. Your other "
                                              "labels still decide their own images' predictions.")
                                      .arg(QString::fromStdString(method.info().title)));
    }
    job.report({kindred::tr("Training")});
    const auto options = Options::parse(method.info().options, run.settings.options);
    const auto watch = [&](const Trained& soFar) {
        recorder.addStep(soFar);
        if (!set.input.network) {
            job.report({kindred::tr("Training"), soFar.step.index, soFar.step.last});
        }
        if (watcher.step) {
            watcher.step(run);
        }
    };
    TRY_ASSIGN(Trained trained, set.input.network
                                    ? trainNetwork(method, *options, set, job, watch, run)
                                    : train(method, *options, set.input, job.stop, watch));
    return recorder.finish(std::move(trained));
}

Result<> runDrift(const Method& method, TrainingSet set, const Job& job,
                  const LearnWatcher& watcher, Run& run)
{
    if (run.detail == DetailOutcome::Patches) {
        job.report({kindred::tr("Learning the reference's patches")});
        TRY_ASSIGN(const Bags reference, set.source->patches(set.hashes.first(std::min<qsizetype>(
                                             run.picks.size(), kMaxPatchReference))));
        TRY_ASSIGN(run.patchModel,
                   fitPatchBank(reference, set.input.positiveGroups, set.input.device, job.stop));
        run.detail = run.patchModel.empty() ? DetailOutcome::Whole : run.detail;
    }
    TRY_ASSIGN(const auto screened,
               screenRun(run, *set.source, {set.input.positives, set.input.positiveGroups},
                         run.patchModel, job));
    set.input.screening = std::make_shared<Screening>(screened.ofDistinct);
    TRY(trainRun(method, set, job, watcher, run));
    addFlags(run, screened);
    // The flagged images that the method has not sorted make one more kind of shift.
    const qint32 unsorted = std::ranges::max(run.images, {}, &RunImage::shiftGroup).shiftGroup + 1;
    for (const ImageIndex i : run.images.indices()) {
        RunImage& image = run.images[i];
        image.nearest = image.nearest.isValid() ? image.nearest : screened.nearest[i];
        if (run.driftResult().verdict.drift() && image.shiftGroup < 0 && isPredicted(run, i, {})) {
            image.shiftGroup = unsorted;
        }
    }
    return {};
}

/// Empty unless the crop takes away a box that the run would have learned from.
QString aboutCroppedBoxes(const Run& run)
{
    qsizetype lost = 0;
    for (const Mark& mark : run.marks) {
        lost += mark.boxes.size() -
                std::ssize(withinCrop(mark.boxes, run.settings.encoder.preparation.crop));
    }
    return lost == 0 ? QString()
                     : kindred::tr(
                           "The crop cuts off %1 of the boxes, which the run therefore leaves out.")
                           .arg(countText(lost));
}

Result<> checkLists(const LearnRequest& request)
{
    if (!request.hasQuery()) {
        return failure(request.settings.task == Task::Drift
                           ? "The reference is empty."
                           : "There is no usable positive: pick at least one.");
    }
    return request.pool.isEmpty() ? failure("The pool has no images.") : Result<>();
}

/// The answers and vetoes that may be learned from, to be heeded from step `fromStep`.
QHash<ItemId, Correction> correctionsFrom(const Marks& marks, int fromStep)
{
    QHash<ItemId, Correction> corrections;
    for (const auto& [item, mark] : teaching(marks).asKeyValueRange()) {
        corrections.insert(item, {0, mark.label, fromStep});
    }
    return corrections;
}

LearnRequest withinCatalog(LearnRequest request)
{
    const Catalog& catalog = *request.catalog;
    const auto isAbsent = [&](const ItemId item) { return !catalog.rowOf.contains(item); };
    if (request.settings.task == Task::Find) {
        request.pool = catalog.items;
    } else {
        request.pool.removeIf(isAbsent);
        request.picks.removeIf(isAbsent);
        request.describesShift = false;
    }
    return request;
}

Run newTrainingRun(const LearnRequest& request, const FeatureSource& source)
{
    Run run;
    run.taskId = request.taskId;
    run.started = QDateTime::currentDateTimeUtc();
    run.settings = request.settings;
    run.sources = request.sources;
    run.featureKey = source.key();
    run.marks = teaching(request.marks);
    run.sortLabels = request.sortLabels;
    run.sort.overlap = request.sortLabels.overlap;
    run.negativeCount = std::ranges::count(std::as_const(run.marks), Label::Negative, &Mark::label);
    if (request.settings.task == Task::Drift) {
        run.taskId = std::min(request.taskId, TaskId::Drift);
        run.result = DriftResult();
    }
    if (request.quick && request.catalog->pending > 0) {
        run.pending = request.catalog->pending;
        run.warn("partial", kindred::tr("This result is partial: %1 had yet to be embedded.")
                                .arg(countText(run.pending, u"image"_s)));
    }
    return run;
}

/// The scores with which Find and Sort start, until there is a pick.
void rankByDetections(const Detections& detections, Run& run)
{
    constexpr double kNearCertain = 0.9999;
    for (const RunImage& image : std::as_const(run.images)) {
        const double score =
            std::clamp(detections.scoreOf(image.item), 1 - kNearCertain, kNearCertain);
        run.logits << (image.problem.isEmpty() ? static_cast<float>(logitOf(score)) : NAN);
    }
    // A confidence at the threshold must still reach it as a logit.
    run.threshold = run.ownThreshold = detections.threshold - 1e-6;
    run.prior = Prior::given(positiveRate(run.logits, run.threshold));
    if (const qint64 missing = std::ranges::count_if(
            run.images,
            [&](const RunImage& image) { return !detections.ofImages.contains(image.item); });
        missing > 0) {
        run.warn("not_detected",
                 kindred::tr("The detector has no result for %1 of the pool. Those come last.")
                     .arg(countText(missing, u"image"_s)));
    }
}

Result<> readDetectionsOf(LearnRequest& request)
{
    if (!request.detections && !request.settings.detections.isEmpty()) {
        TRY_ASSIGN(Detections read, readDetections(request.settings.detections, request.roots));
        request.detections = std::make_shared<Detections>(std::move(read));
    }
    return {};
}

bool takesPatches(const LearnRequest& request, const Method& method)
{
    // The first answers to a Drift run are too hurried for patches, which take a pass of their own.
    if (request.settings.task == Task::Drift) {
        return !request.quick;
    }
    return !request.picks.isEmpty() &&
           (request.isSort() || learnsFromPatches(method, request.settings));
}

Result<> scoreRun(const LearnRequest& request, const Method& method, const TrainingSet& set,
                  const Job& job, const LearnWatcher& watcher, Run& run)
{
    if (run.isDrift()) {
        return runDrift(method, set, job, watcher, run);
    }
    if (request.picks.isEmpty() && request.settings.words.isEmpty()) {
        rankByDetections(*request.detections, run);
        return {};
    }
    return request.isSort() ? sortRun(request, set, job, run)
                            : trainRun(method, set, job, watcher, run);
}

} // namespace

LearnRequest requestFor(const Items& pool, const Marks& marks, const RunSettings& settings)
{
    return {.pool = pool,
            .picks = settings.task == Task::Find
                         ? itemsWith(labelsOf(teaching(marks)), Label::Positive)
                         : itemsWith(labelsOf(marks), Label::Reference),
            .settings = settings,
            .corrections = correctionsFrom(marks, 0),
            .marks = marks};
}

LearnRequest sortRequestFor(const Items& pool, const SortLabels& labels,
                            const RunSettings& settings)
{
    LearnRequest request{.pool = pool,
                         .picks = {},
                         .settings = settings,
                         .taskId = TaskId::Sort,
                         .sortLabels = labels.withoutAudits()};
    // In Sort, words only help a person to find examples.
    request.settings.words.clear();
    for (const ClassLabels& one : std::as_const(request.sortLabels.classes)) {
        for (const auto& [item, mark] : one.marks.asKeyValueRange()) {
            if (mark.label == Label::Positive ||
                (!request.marks.contains(item) &&
                 (isAnswer(mark.label) || !mark.boxes.isEmpty()))) {
                request.marks.insert(item, mark);
            }
        }
    }
    if (std::ranges::contains(request.marks, Label::Positive, &Mark::label)) {
        request.picks = request.marks.keys();
        std::ranges::sort(request.picks);
    }
    return request;
}

LearnRequest resumed(const Run& run, int step, Onward onward, const Marks& marks)
{
    LearnRequest request{
        itemsOf(run.images), {}, run.settings, correctionsFrom(marks, step + 1), step + 1};
    request.marks = marks;
    request.taskId = run.taskId;
    if (onward == Onward::StopThere) {
        request.leastStep = request.mostStep = step;
    }
    const Label ofPicks = run.isDrift() ? Label::Reference : Label::Positive;
    for (const RunImage& pick : run.picks) {
        if (marks.value(pick.item, {ofPicks}).label == ofPicks) {
            request.picks << pick.item;
        }
    }
    for (const Correction& earlier : run.corrections) {
        const auto now = request.corrections.find(run.images[earlier.row].item);
        if (now != request.corrections.end() && now->label == earlier.label) {
            now->fromStep = std::min(now->fromStep, earlier.fromStep);
        }
    }
    return request;
}

Result<Run> learn(const LearnRequest& asked, const MethodRegistry& methods, FileHashes& hashes,
                  const Job& job, const LearnWatcher& watcher)
{
    QElapsedTimer clock;
    clock.start();
    LearnRequest request = asked.quick ? withinCatalog(asked) : asked;
    TRY(checkLists(request));
    TRY(checkSettings(request.settings, methods));
    TRY(request.isSort() ? checkSortSettings(request.settings) : Result<>());
    TRY(readDetectionsOf(request));
    TRY_ASSIGN(const ReadySource ready,
               request.quick ? ReadySource{request.settings.encoder,
                                           request.catalog->source,
                                           {},
                                           request.catalog->detail}
                             : readySource(request.settings.encoder,
                                           FileSample(request.pool + request.picks), hashes, job));
    request.settings.encoder = ready.encoder;
    FeatureSource& source = *ready.source;
    Run run = newTrainingRun(request, source);
    const auto method = *methods.find(run.settings.method);
    run.detail = takesPatches(request, *method) ? ready.detail : DetailOutcome::Whole;
    run.warn("white_level", ready.rangeWarnings);
    run.warn("unmatched_paths", request.detections ? request.detections->warning : QString());

    if (!run.settings.words.isEmpty()) {
        // Words that cannot be read show before the long wait.
        TRY(source.directionOf(run.settings.words));
    }
    std::optional<Layer> classifier;
    if (run.isDrift() && readsClassifier(*method)) {
        TRY_ASSIGN(classifier, loadClassifier(source.encoder()));
    }
    TRY(takeImages(request, source, job, watcher.skipped, run));
    if (run.embedded > 0 && !request.quick) {
        run.warn("cache_limit", source.trim());
    }
    run.warn("boxes_cropped", aboutCroppedBoxes(run));
    const double beforeTraining = secondsOn(clock);
    TRY_ASSIGN(TrainingSet set, gatherTrainingSet(request, source, run));
    set.input.classifier = std::move(classifier);
    const Result<> trained = scoreRun(request, *method, set, job, watcher, run);
    if (trained && request.describesShift && run.isDrift() && run.driftResult().verdict.drift()) {
        describeShift(run, job);
        if (job.stop.stop_requested()) {
            run.warn("undescribed",
                     kindred::tr("The run was stopped before it had described the shift, and its "
                                 "nearest references are a first guess. Run again to get both."));
        }
    }
    run.seconds = secondsOn(clock);
    run.training.seconds = run.seconds - beforeTraining;
    // Damaged features would explain a failure of training too.
    TRY(source.checkIntact());
    TRY(trained);
    qCInfo(logPipeline) << "Ran" << run.methodName() << "on" << run.images.size() << "files from"
                        << run.pickCount << "examples in" << run.seconds << "s, with the warnings"
                        << run.warningCodes.join(u' ');
    return run;
}

Result<Forecast> forecast(const LearnRequest& request, const MethodRegistry& methods,
                          FeatureSource& source, std::optional<double> secondsPerPass,
                          const Job& job)
{
    Run run = newTrainingRun(request, source);
    TRY(checkLists(request));
    TRY(checkSettings(request.settings, methods));
    TRY(takeImages(request, source, job, {}, run));
    TRY_ASSIGN(const TrainingSet& set, gatherTrainingSet(request, source, run));
    if (set.imageOf.isEmpty() || !set.input.network) {
        return Forecast();
    }
    const auto method = *methods.find(run.settings.method);
    TRY_ASSIGN(const TrainingCost& effort,
               estimateCost(*method, *Options::parse(method->info().options, run.settings.options),
                            set.input, secondsPerPass));
    return Forecast{effort, TrainingCheckpoint(run, set).peek()};
}

} // namespace kindred
