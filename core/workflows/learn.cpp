#include "workflows/learn.h"

#include "base/errors.h"
#include "base/locations.h"
#include "base/words.h"
#include "export/scores.h"
#include "images/rangesurvey.h"
#include "workflows/networkrun.h"
#include "workflows/recorder.h"
#include "workflows/resumepoint.h"
#include "workflows/runfacts.h"
#include "workflows/screening.h"
#include "workflows/shift.h"

#include <QElapsedTimer>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

double secondsOn(const QElapsedTimer& clock)
{
    return static_cast<double>(clock.elapsed()) / 1000;
}

/// The result for a pool with too few new images to learn from. Only their oddness flags them.
Trained untrained(const Intake& intake)
{
    constexpr float kNever = -30;
    const Layer never{.weight = Matrix::zeros(1, intake.embedder->encoder().modelInputSize()),
                      .bias = {1, 1, {kNever}}};
    const Verdict& verdict = intake.input.screening->verdict;
    return {.prior = verdict.share,
            .verdict = verdict,
            .step = {.logits = std::vector(intake.imageOf.size(), kNever),
                     .model = {never},
                     .stop = Stop{0, intake.imageOf.isEmpty() ? "identical" : "too_few"}},
            .learnedFrom = intake.input.pool.rows(),
            .examplesUsed = intake.input.positives.rows()};
}

Result<> trainRun(const Method& method, const Intake& intake, const Job& job,
                  const LearnWatcher& watcher, Run& run)
{
    Recorder recorder(intake, run);
    if (run.shift && intake.imageOf.size() < kMinToTrain) {
        return recorder.finish(untrained(intake));
    }
    if (!run.corrections.isEmpty() && !method.info().steerable) {
        run.warn(
            "labels_unused",
            u"%1 learns from the examples alone. Your other labels still decide their own images' predictions."_s
                .arg(QString::fromStdString(method.info().title)));
    }
    job.report({u"Training"_s});
    const auto options = Options::parse(method.info().options, run.settings.options);
    const auto watch = [&](const Trained& soFar) {
        recorder.addStep(soFar);
        if (!intake.input.network) {
            job.report({u"Training"_s, soFar.step.index, soFar.step.last});
        }
        if (watcher.step) {
            watcher.step(run);
        }
    };
    return (intake.input.network ? trainNetwork(method, *options, intake, job, watch, run)
                                 : train(method, *options, intake.input, job.stop, watch))
        .and_then([&](Trained trained) { return recorder.finish(std::move(trained)); });
}

Result<> runDrift(const Method& method, Intake intake, const Job& job, const LearnWatcher& watcher,
                  Run& run)
{
    const auto screened = screenRun(run, *intake.embedder,
                                    {intake.input.positives, intake.input.positiveGroups}, job);
    if (!screened) {
        return passOn(screened);
    }
    intake.input.screening = std::make_shared<Screening>(screened->ofDistinct);
    return trainRun(method, intake, job, watcher, run).transform([&] {
        addFlags(run, *screened);
        // The flagged images that the method has not sorted make one more kind of shift.
        const qint32 unsorted =
            std::ranges::max(run.images, {}, &RunImage::shiftGroup).shiftGroup + 1;
        for (qsizetype i = 0; i < run.images.size(); ++i) {
            RunImage& image = run.images[i];
            image.nearest = image.nearest < 0 ? screened->nearest[i] : image.nearest;
            if (run.shift->verdict.drift() && image.shiftGroup < 0 && isPredicted(run, i, {})) {
                image.shiftGroup = unsorted;
            }
        }
    });
}

Result<> checkLists(const LearnRequest& request)
{
    if (request.picks.isEmpty()) {
        return failure(request.settings.task == Task::Drift
                           ? "The reference is empty."
                           : "There is no usable positive: pick at least one.");
    }
    return request.pool.isEmpty() ? failure("The pool has no images.") : Result<>();
}

/// The answers and vetoes that may be learned from, to be heeded from step `fromStep`.
QHash<QString, Correction> correctionsFrom(const Marks& marks, int fromStep)
{
    QHash<QString, Correction> corrections;
    for (const auto& [path, mark] : teaching(marks).asKeyValueRange()) {
        corrections.insert(path, {0, mark.label, fromStep});
    }
    return corrections;
}

Result<std::shared_ptr<Embedder>> embedderFor(const LearnRequest& request, FileHashes& hashes,
                                              const Job& job)
{
    if (request.quick) {
        return request.catalog->embedder;
    }
    return resolveEncoder(request.settings.encoder, job)
        .transform([&](const ResolvedEncoder& encoder) {
            return std::make_shared<Embedder>(encoder, hashes, cacheFolder());
        });
}

LearnRequest withinCatalog(LearnRequest request)
{
    const Catalog& catalog = *request.catalog;
    const auto isAbsent = [&](const QString& path) { return !catalog.rowOf.contains(path); };
    if (request.settings.task == Task::Find) {
        request.pool = catalog.paths;
    } else {
        request.pool.removeIf(isAbsent);
        request.picks.removeIf(isAbsent);
        request.describesShift = false;
    }
    return request;
}

Run newRun(const LearnRequest& request, const Embedder& embedder)
{
    Run run;
    run.question = request.question;
    run.started = QDateTime::currentDateTimeUtc();
    run.settings = request.settings;
    run.sources = request.sources;
    run.features = embedder.encoder().cacheKey();
    run.marks = teaching(request.marks);
    run.negativeCount = std::ranges::count(std::as_const(run.marks), Label::Negative, &Mark::label);
    if (request.settings.task == Task::Drift) {
        run.question = Question::Drift;
        run.shift.emplace();
    }
    if (request.quick && request.catalog->pending > 0) {
        run.pending = request.catalog->pending;
        run.warn("partial", u"This result is partial: %1 had yet to be embedded."_s.arg(
                                countText(run.pending, u"image"_s)));
    }
    return run;
}

} // namespace

LearnRequest requestFor(const QStringList& pool, const Marks& marks, const RunSettings& settings)
{
    return {.pool = pool,
            .picks = settings.task == Task::Find
                         ? pathsWith(labelsOf(teaching(marks)), Label::Positive)
                         : pathsWith(labelsOf(marks), Label::Reference),
            .settings = settings,
            .corrections = correctionsFrom(marks, 0),
            .marks = marks};
}

LearnRequest resumed(const Run& run, int step, Onward onward, const Marks& marks)
{
    LearnRequest request{
        pathsOf(run.images), {}, run.settings, correctionsFrom(marks, step + 1), step + 1};
    request.marks = marks;
    request.question = run.question;
    if (onward == Onward::StopThere) {
        request.leastStep = request.mostStep = step;
    }
    const Label ofPicks = run.shift ? Label::Reference : Label::Positive;
    for (const RunImage& pick : run.picks) {
        if (marks.value(pick.path, {ofPicks}).label == ofPicks) {
            request.picks << pick.path;
        }
    }
    for (const Correction& earlier : run.corrections) {
        const auto now = request.corrections.find(run.images[earlier.row].path);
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
    Rendering& rendering = request.settings.encoder.preparation.rendering;
    const auto survey =
        checkLists(request)
            .and_then([&] { return checkSettings(request.settings, methods); })
            .and_then([&] {
                return request.quick
                           ? RangeSurvey{rendering.range}
                           : surveyRange(FileSample(request.pool + request.picks), rendering, job);
            });
    const auto embedder = survey.and_then([&](const RangeSurvey& found) {
        rendering.range = found.range;
        return embedderFor(request, hashes, job);
    });
    if (!embedder) {
        return passOn(embedder);
    }
    Run run = newRun(request, **embedder);
    run.warn("white_level", survey->warnings);
    if (const auto taken = takeImages(request, **embedder, job, watcher.skipped, run); !taken) {
        return passOn(taken);
    }
    if (run.embedded > 0 && !request.quick) {
        run.warn("cache_limit", (*embedder)->trim());
    }
    const double beforeTraining = secondsOn(clock);
    const auto trained = gatherIntake(request, **embedder, run).and_then([&](const Intake& intake) {
        const auto method = *methods.find(run.settings.method);
        return run.shift ? runDrift(*method, intake, job, watcher, run)
                         : trainRun(*method, intake, job, watcher, run);
    });
    if (trained && request.describesShift && run.shift && run.shift->verdict.drift()) {
        describeShift(run, job);
    }
    run.seconds = secondsOn(clock);
    run.trainingSeconds = run.seconds - beforeTraining;
    // Damaged features would explain a failure of training too.
    return (*embedder)->checkIntact().and_then([&] { return trained; }).transform([&] {
        return run;
    });
}

Result<Forecast> forecast(const LearnRequest& request, const MethodRegistry& methods,
                          Embedder& embedder, std::optional<double> secondsPerPass, const Job& job)
{
    Run run = newRun(request, embedder);
    return checkLists(request)
        .and_then([&] { return checkSettings(request.settings, methods); })
        .and_then([&] { return takeImages(request, embedder, job, {}, run); })
        .and_then([&] { return gatherIntake(request, embedder, run); })
        .and_then([&](const Intake& intake) -> Result<Forecast> {
            if (intake.imageOf.isEmpty() || !intake.input.network) {
                return Forecast();
            }
            const auto method = *methods.find(run.settings.method);
            return foresee(*method, *Options::parse(method->info().options, run.settings.options),
                           intake.input, secondsPerPass)
                .transform([&](const Effort& effort) {
                    return Forecast{effort, ResumePoint(run, intake).peek()};
                });
        });
}

} // namespace kindred
