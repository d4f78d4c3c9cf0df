#include "workflows/apply.h"

#include "base/errors.h"
#include "base/locations.h"
#include "base/words.h"
#include "images/changes.h"
#include "images/levels.h"
#include "workflows/embed.h"
#include "workflows/intake.h"
#include "workflows/scoring.h"
#include "workflows/shift.h"

#include <QElapsedTimer>
#include <QSet>

#include <cmath>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

Run newRun(const SavedModel& model, const ApplyRequest& request, const QString& root,
           const Embedder& embedder)
{
    Run run;
    run.question = request.question;
    run.started = QDateTime::currentDateTimeUtc();
    run.settings = model.settings;
    run.settings.encoder.device = request.device;
    run.settings.encoder.preparation = embedder.encoder().preparation;
    run.features = embedder.encoder().cacheKey();
    run.pickCount = model.examples;
    run.threshold = model.threshold;
    run.pool = root;
    run.applied = {model.folder, model.id};
    if (model.settings.task == Task::Drift) {
        run.question = Question::Drift;
        run.shift.emplace();
        if (precisionIn(run.features) != model.precision) {
            run.warnings
                << u"The reference was embedded in %1 and this batch in %2. In a very large batch, that alone can show as drift."_s
                       .arg(model.precision, precisionIn(run.features));
        }
    }
    return run;
}

Result<> score(const SavedModel& model, const Embedder& embedder, const Job& job, Run& run)
{
    run.logits.fill(NAN, run.images.size());
    QList<qsizetype> readable;
    for (qsizetype i = 0; i < run.images.size(); ++i) {
        if (run.images[i].problem.isEmpty()) {
            readable << i;
        }
    }
    if (readable.isEmpty()) {
        return noneReadable(run.pool, run.images.first().path, run.images.first().problem);
    }
    return scoreImages(model.head, embedder, readable, job, run).transform([&] {
        run.prior = Prior::given(positiveRate(run.logits, run.threshold));
    });
}

/// The test is the one that a Drift run makes, on the reference that the model carries. So it also
/// notices kinds of shift that the model has never seen.
Result<> judge(const SavedModel& model, const Embedder& embedder, const Job& job, Run& run)
{
    job.report({u"Testing for drift"_s});
    const QSet<QByteArray> known(model.referenceHashes.begin(), model.referenceHashes.end());
    QByteArrayList tested;
    for (RunImage& image : run.images) {
        image.picked = image.problem.isEmpty() && known.contains(image.hash);
        if (image.problem.isEmpty() && !image.picked) {
            tested << image.hash;
        }
    }
    countCopies(run);
    std::ranges::sort(tested);
    tested.resize(std::ranges::unique(tested).begin() - tested.begin());
    if (tested.isEmpty()) {
        run.shift->tested = false;
        return {};
    }
    return embedder.features(tested).and_then([&](const Features& features) -> Result<> {
        const auto test =
            testForDrift(features, model.reference, run.settings.encoder.device, job.stop);
        if (!test) {
            return passOn(test);
        }
        // A batch that cannot be tested still has its scores.
        run.shift->tested = test->whyNot.empty();
        run.approximate = test->search == Search::Approximate;
        run.warnings << QString::fromStdString(test->whyNot);
        run.shift->verdict = ofWholePool(test->verdict, run, features.rows());
        if (test->verdict.drift()) {
            describeShift(run, job);
            if (run.prior.value < run.shift->verdict.share.value / 2) {
                run.warnings
                    << u"The model flags only %1 of %2, so this is not the kind of shift that it learned. Run Drift on that batch to see which images have shifted."_s
                           .arg(percentText(run.prior.value), QFileInfo(run.pool).fileName());
            }
        }
        return {};
    });
}

} // namespace

Result<> applySaved(const ApplyRequest& request, FileHashes& hashes, const Job& job,
                    const std::function<void(const Run&)>& take, const SkipReporter& skipped)
{
    QElapsedTimer clock;
    clock.start();
    const auto model = readModel(request.model, job);
    const auto precision = model.and_then([&](const SavedModel& saved) {
        return request.precision == "auto" ? nearestPrecision(saved.precision, request.device)
                                           : choosePrecision(request.precision, request.device);
    });
    if (!precision) {
        return passOn(precision);
    }
    ResolvedEncoder encoder{model->encoder, *precision, request.device, model->pixels,
                            model->settings.encoder.preparation};
    std::optional<Embedder> embedder;
    for (const QString& batch : request.batches) {
        const auto scan = scanFolder(normalPath(batch), job);
        // A model that has met no file with wide samples takes the first batch that has them.
        const auto levels = scan.and_then([&](const Scan& found) {
            return surveyLevels(found.images, encoder.preparation.white, job);
        });
        if (!levels) {
            return passOn(levels);
        }
        if (std::exchange(encoder.preparation.white, levels->white) != levels->white || !embedder) {
            embedder.emplace(encoder, hashes, cacheFolder());
        }
        Run run = newRun(*model, request, normalPath(batch), *embedder);
        auto done =
            embedder->embed(scan->images, job, {skipped})
                .and_then([&](const Embedded& embedded) {
                    run.embedded = embedded.computed;
                    for (const auto& [hash, problem] : embedded.files) {
                        run.images << RunImage{scan->images[run.images.size()], hash, problem};
                    }
                    return score(*model, *embedder, job, run);
                })
                .and_then(
                    [&] { return run.shift ? judge(*model, *embedder, job, run) : Result<>(); });
        if (!done) {
            return done;
        }
        run.warnings << levels->warnings << scan->passedOver.warning()
                     << changesDuring(*scan, run.pool, job)
                     << (run.embedded > 0 ? embedder->trim() : QString());
        run.warnings.removeAll(QString());
        run.passedOver = scan->passedOver;
        run.seconds = static_cast<double>(clock.restart()) / 1000;
        take(run);
    }
    return {};
}

QString conceptNameFor(const QString& model)
{
    return QFileInfo(normalPath(model)).fileName();
}

QList<Run> batchesLike(const Run& run, QList<Run> history)
{
    if (!run.applied || !run.shift) {
        return {};
    }
    std::ranges::sort(history, {}, &Run::id);
    if (run.id == 0) {
        history << run;
    }
    QList<Run> batches;
    for (const Run& other : std::as_const(history)) {
        if (other.applied && other.applied->modelId == run.applied->modelId) {
            const auto same = std::ranges::find(batches, other.pool, &Run::pool);
            (same == batches.end() ? batches.emplaceBack() : *same) = other;
        }
    }
    return batches;
}

} // namespace kindred
