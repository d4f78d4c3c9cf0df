#include "workflows/find.h"

#include "base/errors.h"
#include "base/locations.h"
#include "base/words.h"

#include <QElapsedTimer>
#include <QSet>

#include <cmath>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

constexpr qsizetype kSkippedPicksShown = 5;

double secondsOn(const QElapsedTimer& clock)
{
    return static_cast<double>(clock.elapsed()) / 1000;
}

/// Keeps one pick of each content, in the order of their hashes, and warns of the unreadable.
Result<> takePicks(const QStringList& paths, const Embedded& embedded, Run& run)
{
    QMap<QByteArray, QString> distinct;
    QStringList problems;
    for (qsizetype i = 0; i < paths.size(); ++i) {
        const EmbeddedFile& file = embedded.files[i];
        if (file.problem.isEmpty()) {
            distinct.insert(file.hash, paths[i]);
        } else {
            problems << u"%1: %2"_s.arg(paths[i], file.problem);
        }
    }
    const QString shown = problems.mid(0, kSkippedPicksShown).join(u"; "_s);
    if (distinct.isEmpty()) {
        return fail("There is no usable positive, as no pick could be read. %1.", shown);
    }
    if (!problems.isEmpty()) {
        run.warnings << u"%1 could not be used. %2."_s.arg(countText(problems.size(), u"pick"_s),
                                                           shown);
    }
    for (const auto& [hash, path] : distinct.asKeyValueRange()) {
        run.picks << RunImage{path, hash, {}, true};
    }
    return {};
}

/// Returns the indices of the readable images in the order of their hashes, which is the order in
/// which methods see them: names and folders then have no effect on the scores.
Result<QList<qsizetype>> takePool(const QStringList& paths, const Embedded& embedded, Run& run)
{
    QSet<QByteArray> picked;
    for (const RunImage& pick : std::as_const(run.picks)) {
        picked << pick.hash;
    }
    QList<qsizetype> rows;
    for (qsizetype i = 0; i < paths.size(); ++i) {
        const EmbeddedFile& file = embedded.files[i];
        run.images << RunImage{paths[i], file.hash, file.problem, picked.contains(file.hash)};
        if (file.problem.isEmpty()) {
            rows << i;
        }
    }
    if (rows.isEmpty()) {
        return fail("None of the pool's files could be read. The first is %1: %2.", paths.first(),
                    embedded.files.front().problem);
    }
    std::ranges::sort(rows, {}, [&](qsizetype i) { return embedded.files[i].hash; });
    if (embedded.files[rows.first()].hash == embedded.files[rows.last()].hash) {
        return failure("The pool has only one distinct image, so there is nothing to rank.");
    }
    if (std::ranges::all_of(rows, [&](qsizetype i) { return run.images.at(i).picked; })) {
        return failure("Every image of the pool is a pick, so there is nothing left to find.");
    }
    return rows;
}

Result<TrainingInput> gatherInput(const Embedder& embedder, const Run& run,
                                  const QList<qsizetype>& rows)
{
    QByteArrayList pickHashes;
    std::ranges::transform(run.picks, std::back_inserter(pickHashes), &RunImage::hash);
    QByteArrayList poolHashes;
    std::map<std::int64_t, std::int64_t> picksInPool;
    for (const qsizetype i : rows) {
        if (const RunImage& image = run.images[i]; image.picked) {
            picksInPool[poolHashes.size()] =
                std::ranges::lower_bound(pickHashes, image.hash) - pickHashes.begin();
        }
        poolHashes << run.images[i].hash;
    }
    auto pool = embedder.features(poolHashes);
    auto positives = embedder.features(pickHashes);
    if (!pool || !positives) {
        return passOn(pool ? positives : pool);
    }
    return TrainingInput{std::move(*pool),
                         std::move(*positives),
                         embedder.encoder().checkpoint.config.parts(),
                         picksInPool,
                         run.settings.prior,
                         run.settings.seed,
                         run.settings.encoder.device};
}

void showStep(const Step& step, const QList<qsizetype>& rows, Run& run)
{
    run.logits.fill(NAN, run.images.size());
    for (qsizetype row = 0; row < rows.size(); ++row) {
        run.logits[rows[row]] = step.logits[row];
    }
    run.heldOutRanks = step.heldOutRanks;
}

void plotStep(const Step& step, Run& run)
{
    run.lastStep = step.last;
    run.positiveRate.steps << step.index;
    run.positiveRate.values << positiveRate(step.logits, run.threshold);
    for (const auto& [text, value] : step.losses) {
        const QString name = QString::fromStdString(text);
        const auto known = std::ranges::find(run.losses, name, &Series::name);
        Series& series = known == run.losses.end() ? run.losses.emplaceBack(name) : *known;
        series.steps << step.index;
        series.values << value;
    }
}

QStringList warningsFor(const Trained& trained, const TrainingInput& input)
{
    QStringList warnings;
    if (input.positives.rows < kFewestPicksToHoldOut) {
        warnings << u"With only %1, the ranking is a rough guess%2. Pick ten or more for a better "
                    "one."_s.arg(countText(input.positives.rows, u"pick"_s),
                                 input.prior ? QString()
                                             : u" and the prior is assumed to be "_s +
                                                   percentText(trained.prior.value));
    }
    if (input.prior && *input.prior * static_cast<double>(input.pool.rows) <
                           static_cast<double>(input.picksInPool.size())) {
        warnings << u"The prior is lower than the share of the pool that is already picked."_s;
    }
    const QString kept =
        u"The scores are from step %1 of %2."_s.arg(trained.step.index).arg(trained.step.last);
    switch (trained.ending) {
    case Ending::Finished:
        break;
    case Ending::Stopped:
        warnings << u"Training was stopped. "_s + kept;
        break;
    case Ending::Collapsed:
        warnings << u"Training collapsed: it put the whole pool on one side of 0.5. "_s + kept +
                        u" More picks or the default options may help."_s;
        break;
    case Ending::NotANumber:
        warnings << u"Training turned NaN, so the last good model is kept. "_s + kept +
                        u" A lower learning rate may help."_s;
        break;
    }
    return warnings;
}

Result<> trainRun(const Method& method, const TrainingInput& input, const QList<qsizetype>& rows,
                  const Job& job, const FindWatcher& watcher, Run& run)
{
    job.report({u"Training"_s});
    const auto options = Options::parse(method.info().options, run.settings.options);
    auto trained =
        train(method, *options, input, job.stop, [&](const Prior& prior, const Step& step) {
            run.prior = prior;
            plotStep(step, run);
            job.report({u"Training"_s, step.index, step.last});
            if (watcher.step) {
                showStep(step, rows, run);
                watcher.step(run);
            }
        });
    if (!trained) {
        return passOn(trained);
    }
    showStep(trained->step, rows, run);
    run.ending = trained->ending;
    run.warnings << warningsFor(*trained, input);
    run.model = std::move(trained->step.model);
    return {};
}

} // namespace

Result<> checkSettings(const FindSettings& settings, const MethodRegistry& methods)
{
    return methods.find(settings.method)
        .and_then([&](const auto& method) {
            return Options::parse(method->info().options, settings.options);
        })
        .and_then([&](const Options&) { return checkEncoder(settings.encoder); });
}

Result<Run> find(const FindRequest& request, const MethodRegistry& methods, FileHashes& hashes,
                 const Job& job, const FindWatcher& watcher)
{
    QElapsedTimer clock;
    clock.start();
    if (request.pool.isEmpty() || request.picks.isEmpty()) {
        return failure(request.pool.isEmpty() ? "The pool has no images."
                                              : "There is no usable positive: pick at least one.");
    }
    const auto encoder = checkSettings(request.settings, methods).and_then([&] {
        return resolveEncoder(request.settings.encoder, job);
    });
    if (!encoder) {
        return passOn(encoder);
    }
    Run run;
    run.started = QDateTime::currentDateTimeUtc();
    run.settings = request.settings;
    run.features = encoder->cacheKey();
    Embedder embedder(*encoder, hashes, cacheFolder());

    // Picks go first, so that useless ones show before the long wait.
    const auto rows =
        embedder.embed(request.picks, job)
            .and_then([&](const Embedded& picks) {
                run.embedded += picks.computed;
                return takePicks(request.picks, picks, run);
            })
            .and_then([&] { return embedder.embed(request.pool, job, watcher.skipped); })
            .and_then([&](const Embedded& pool) {
                run.embedded += pool.computed;
                return takePool(request.pool, pool, run);
            });
    if (!rows) {
        return passOn(rows);
    }
    const double beforeTraining = secondsOn(clock);
    const auto trained =
        gatherInput(embedder, run, *rows).and_then([&](const TrainingInput& input) {
            return trainRun(**methods.find(run.settings.method), input, *rows, job, watcher, run);
        });
    run.seconds = secondsOn(clock);
    run.trainingSeconds = run.seconds - beforeTraining;
    return trained.transform([&] { return run; });
}

QMap<QString, QString> skippedIn(const Run& run)
{
    QMap<QString, QString> skipped;
    for (const RunImage& image : run.images) {
        if (!image.problem.isEmpty()) {
            skipped.insert(image.path, image.problem);
        }
    }
    return skipped;
}

std::optional<Quality> measureRun(const Run& run, const Labels& truth)
{
    std::vector<Label> known;
    for (const RunImage& image : run.images) {
        known.push_back(image.picked ? Label::None : truth.value(image.path, Label::None));
    }
    return measure(run.logits, known, run.threshold);
}

std::optional<Roc> estimatedRoc(const Run& run)
{
    return run.heldOutRanks.empty() ? std::nullopt
                                    : std::optional(estimateRoc(run.heldOutRanks, run.prior.value));
}

QString describePrior(const Prior& prior)
{
    const QString range = prior.source == Prior::Source::Estimated
                              ? u"; %1 to %2"_s.arg(percentText(prior.low), percentText(prior.high))
                              : QString();
    return u"%1 (%2%3)"_s.arg(shareText(prior.value), nameOf(prior.source), range);
}

} // namespace kindred
