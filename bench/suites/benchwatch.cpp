#include "bench/benchmarks.h"

#include "base/errors.h"
#include "base/words.h"
#include "bench/driftsets.h"
#include "bench/peer.h"
#include "bench/scenes.h"
#include "features/embedder.h"
#include "pipeline/embed.h"
#include "pipeline/runassets.h"
#include "platform/files.h"
#include "watch/stepwriter.h"

#include <QTemporaryDir>

#include <numeric>
#include <ranges>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

constexpr int kCleanStreams = 200;
constexpr int kCleanStreamsOfModel = 10;
constexpr std::int64_t kCleanLength = 5000;
constexpr std::int64_t kUsualReference = 1000;
/// In a stream that changes, so many clean images come first, and so many follow.
constexpr std::int64_t kBeforeChange = 100;
constexpr std::int64_t kAfterChange = 400;
constexpr int kChangedReferences = 4;
constexpr int kStreamsOfReference = 25;
constexpr qint64 kPeerRate = 1000;

/// A Drift model as a user would export it, and the images that it has not seen.
struct WatchTrial {
    SavedModel model;
    Matrix clean;
    Matrix shifted;
};

Result<Matrix> rowsOf(const Items& items, const Job& job)
{
    FileHashes hashes;
    TRY_ASSIGN(const EmbedOutcome outcome,
               embedPool(items, RunSettings::defaults(Task::Drift).encoder, hashes, job)
                   .and_then(EmbedOutcome::of));
    return outcome.features.matrix();
}

/// The model's run compared a pool of 300 with the reference. If it `learnsShift`, half of that
/// pool was corrupt.
Result<WatchTrial> drawWatchTrial(StreamSet set, qsizetype references, bool learnsShift,
                                  std::mt19937_64& random, SceneRunner& runner, const Job& job)
{
    constexpr qsizetype kPool = 300;
    std::ranges::shuffle(set.clean, random);
    std::ranges::shuffle(set.shifted, random);
    const qsizetype corrupt = learnsShift ? kPool / 2 : 0;
    TRY_ASSIGN(const Run run, runner.drift(set.clean.sliced(references, kPool - corrupt) +
                                               set.shifted.first(corrupt),
                                           set.clean.first(references)));
    WatchTrial trial;
    TRY_ASSIGN(trial.model, savedModelOf(run, job));
    TRY_ASSIGN(trial.clean, rowsOf(set.clean.sliced(references + kPool), job));
    TRY_ASSIGN(trial.shifted, rowsOf(set.shifted.sliced(corrupt), job));
    return trial;
}

Matrix drawRows(const Matrix& rows, std::int64_t count, std::mt19937_64& random)
{
    std::vector<std::int64_t> order(rows.rows);
    std::ranges::iota(order, 0);
    std::ranges::shuffle(order, random);
    Matrix drawn;
    for (const std::int64_t row : std::span(order).first(count)) {
        drawn.append(rows.row(row));
    }
    return drawn;
}

/// For each of `rates`, the numbers of the images at which a watch raises an alarm of any kind.
Result<QList<QList<qint64>>> alarmsIn(const Matrix& stream, const SavedModel& model,
                                      const QList<qint64>& rates)
{
    TRY_ASSIGN(const Matrix logits, applyModel(model.head, stream, Device::Cpu));
    std::optional<Oddness::Measured> measured;
    QList<QList<qint64>> alarms;
    for (const qint64 rate : rates) {
        TRY_ASSIGN(const StreamReference reference, StreamReference::of(model, {}, {rate}, {}));
        if (!measured) {
            TRY_ASSIGN(measured, reference.oddness.measure(stream, Device::Cpu, {}));
        }
        ChangeState state = reference.test.start();
        FolderTrail trail;
        QList<qint64>& own = alarms.emplaceBack();
        for (std::int64_t row = 0; row < stream.rows; ++row) {
            reference.grouper.follow({row + 1, stream.row(row)}, trail);
            const ChangeTest::Observation observation{
                row + 1, reference.measuresOf(model, measured->oddness[row], logits.values[row]),
                trail.group == row + 1, measured->farness[row] > kOutlying};
            if (reference.test.observe(observation, state) == ChangeTest::Outcome::Alarm ||
                trail.isFrozen()) {
                own << row + 1;
            }
        }
    }
    return alarms;
}

/// The images of `run`'s pool as a watch would have scored them, in the order of their times.
Result<QList<std::pair<QString, StreamImage>>> streamOf(const Run& run, const SavedModel& model,
                                                        const Job& job)
{
    QList<RunImage> images = run.images;
    std::ranges::stable_sort(images, {}, &RunImage::taken);
    ContentHashes hashes;
    std::ranges::transform(images, std::back_inserter(hashes), &RunImage::hash);
    TRY_ASSIGN(ResolvedEncoder encoder, encoderOf(run, job));
    encoder.pretrained.config.patches = true;
    FileHashes fileHashes;
    const Embedder source(encoder, fileHashes, cacheFolder());
    TRY_ASSIGN(const Features rows, source.features(hashes));
    TRY_ASSIGN(const Bags bags, source.patches(hashes));
    TRY_ASSIGN(const BagHeats found, heatsOf(model.patches, bags, Device::Cpu));
    const Matrix features = rows.matrix();
    TRY_ASSIGN(const Matrix logits, applyModel(model.head, features, Device::Cpu));
    QList<std::pair<QString, StreamImage>> stream;
    for (const auto& [row, image] : std::views::enumerate(images)) {
        stream.emplaceBack(image.item.path(), StreamImage{.logit = logits.values[row],
                                                          .features = {features.row(row).begin(),
                                                                       features.row(row).end()},
                                                          .heat = found.heats[row]});
    }
    return stream;
}

/// Half of the days are the reference, and the others the stream. Adds to `alarms` for each rate,
/// and returns the stream's length.
Result<qint64> watchTundra(const SceneImages& images, int seed, SceneRunner& runner,
                           QMap<qint64, qint64>& alarms)
{
    QStringList days;
    std::ranges::transform(images, std::back_inserter(days), &SceneImage::day);
    days.removeDuplicates();
    std::ranges::shuffle(days, std::mt19937_64(seed));
    std::array<Items, 2> halves;
    for (const SceneImage& image : images) {
        halves.at(days.indexOf(image.day) < days.size() / 2 ? 0 : 1) << image.item;
    }
    TRY_ASSIGN(const Run run, runner.drift(halves[0], halves[1]));
    TRY_ASSIGN(const SavedModel model, savedModelOf(run, {}));
    TRY_ASSIGN(const auto stream, streamOf(run, model, {}));
    const QTemporaryDir folder;
    TRY_ASSIGN(const Project project, Project::openOrCreate(folder.filePath(u"empty.kindred"_s)));
    for (const auto& [rate, count] : alarms.asKeyValueRange()) {
        TRY_ASSIGN(const StreamReference reference, StreamReference::of(model, {}, {rate}, {}));
        StepWriter writer(WatchLedger(project),
                          {0, u"/"_s, {}, 0, {.test = reference.test.start()}},
                          {&model, &reference});
        for (const auto& [path, image] : stream) {
            TRY(writer.addFile({path.sliced(1)}, {path}, {image}));
        }
        count += std::ranges::count_if(writer.step().events, [](const QJsonObject& event) {
            return event["event"_L1] == "alarm"_L1;
        });
    }
    return stream.size();
}

void addAlarmRows(const QString& title, const QMap<qint64, qint64>& alarms, qint64 images,
                  BenchReport& report)
{
    for (const auto& [rate, count] : alarms.asKeyValueRange()) {
        const QString name = u"%1, one in %2"_s.arg(title, countText(rate));
        const double allowed = static_cast<double>(images) / static_cast<double>(rate);
        report.text += u"\n%1: %2 in %3, where %4 are allowed."_s.arg(
            name, countText(count, u"alarm"_s), countText(images, u"image"_s),
            QString::number(allowed, 'g', 4));
        report.json[name] = QJsonObject{{u"alarms"_s, count}, {u"images"_s, images}};
    }
}

Matrix changingStream(const Matrix& clean, const Matrix& shifted, std::mt19937_64& random)
{
    const Matrix sound = drawRows(clean, kBeforeChange + kAfterChange, random);
    const Matrix corrupt = drawRows(shifted, sound.rows, random);
    Matrix stream;
    for (std::int64_t row = 0; row < sound.rows; ++row) {
        stream.append((row >= kBeforeChange && random() % 4 == 0 ? corrupt : sound).row(row));
    }
    return stream;
}

/// `firstAlarms` has 0 for a stream with none.
void addDelayRow(const QString& name, QList<qint64> firstAlarms, BenchReport& report)
{
    const qsizetype missed = firstAlarms.count(0);
    std::ranges::replace(firstAlarms, 0, kBeforeChange + kAfterChange);
    const qsizetype early =
        firstAlarms.removeIf([](qint64 image) { return image <= kBeforeChange; });
    std::ranges::sort(firstAlarms);
    const qint64 median = firstAlarms.value(firstAlarms.size() / 2) - kBeforeChange;
    const qint64 slow = firstAlarms.value(firstAlarms.size() * 9 / 10) - kBeforeChange;
    report.text += u"\n%1: median %2, nine in ten within %3; %4 early, %5 missed."_s.arg(name)
                       .arg(median)
                       .arg(slow)
                       .arg(early)
                       .arg(missed);
    report.json[name] = QJsonObject{
        {u"median"_s, median}, {u"ninetieth"_s, slow}, {u"early"_s, early}, {u"missed"_s, missed}};
}

/// `rows` are the reference's, and then those of each stream.
Result<> addPeerAlarms(const Matrix& rows, qint64 references, Peer& peer,
                       QMap<QString, QList<qint64>>& firstAlarms)
{
    const QTemporaryDir folder;
    const QString file = folder.filePath(u"features"_s);
    TRY(writePieces(file, {QByteArrayView(std::as_bytes(std::span(rows.values)))}));
    for (const int window : {10, 25, 50}) {
        TRY_ASSIGN(const QJsonObject reply, peer.ask({{u"features"_s, file},
                                                      {u"width"_s, qint64{rows.cols}},
                                                      {u"reference"_s, references},
                                                      {u"streams"_s, kStreamsOfReference},
                                                      {u"rate"_s, kPeerRate},
                                                      {u"window"_s, window}}));
        for (const QJsonValue image : reply["alarms"_L1].toArray()) {
            firstAlarms[u"online MMD, window %1, one in %2"_s.arg(window).arg(countText(kPeerRate))]
                << image.toInteger();
        }
    }
    return {};
}

Result<QMap<qint64, qint64>> falseAlarmsOnEurosat(qsizetype references, SceneRunner& runner,
                                                  const Job& job)
{
    TRY_ASSIGN(const StreamSet set, streamSet(ShiftKind::Mixed));
    const QList<qint64> rates{1000, 10'000, kDefaultImagesPerFalseAlarm};
    QMap<qint64, qint64> counts;
    for (int seed = 0; seed < kCleanStreams / kCleanStreamsOfModel; ++seed) {
        std::mt19937_64 random(seed);
        TRY_ASSIGN(const WatchTrial trial,
                   drawWatchTrial(set, references, seed % 2 == 0, random, runner, job));
        for (int draw = 0; draw < kCleanStreamsOfModel; ++draw) {
            TRY_ASSIGN(const auto alarms,
                       alarmsIn(drawRows(trial.clean, kCleanLength, random), trial.model, rates));
            for (const auto& [rate, own] : std::views::zip(rates, alarms)) {
                counts[rate] += own.size();
            }
        }
    }
    return counts;
}

/// The peer is asked only where the model has not learned the shift either.
Result<> addDelays(const QString& title, ShiftKind shift, bool learnsShift, const Job& job,
                   BenchReport& report)
{
    TRY_ASSIGN(const StreamSet set, streamSet(shift));
    SceneRunner runner(job);
    Peer peer(u"mmd.py"_s);
    const QList<qint64> rates{kPeerRate, kDefaultImagesPerFalseAlarm};
    QMap<QString, QList<qint64>> firstAlarms;
    for (int seed = 0; seed < kChangedReferences; ++seed) {
        std::mt19937_64 random(seed);
        TRY_ASSIGN(const WatchTrial trial,
                   drawWatchTrial(set, kUsualReference, learnsShift, random, runner, job));
        Matrix all = trial.model.reference;
        const std::int64_t references = all.rows;
        for (int draw = 0; draw < kStreamsOfReference; ++draw) {
            const Matrix stream = changingStream(trial.clean, trial.shifted, random);
            TRY_ASSIGN(const auto alarms, alarmsIn(stream, trial.model, rates));
            for (const auto& [rate, own] : std::views::zip(rates, alarms)) {
                firstAlarms[u"Kindred, one in "_s + countText(rate)] << own.value(0);
            }
            for (std::int64_t row = 0; row < stream.rows; ++row) {
                all.append(stream.row(row));
            }
        }
        TRY(learnsShift ? Result<>() : addPeerAlarms(all, references, peer, firstAlarms));
    }
    for (const auto& [name, images] : firstAlarms.asKeyValueRange()) {
        addDelayRow(title + u"; "_s + name, images, report);
    }
    return {};
}

} // namespace

Result<BenchReport> benchWatchAlarms(const Job& job)
{
    BenchReport report{
        u"False alarms of a watch, each over 200 clean streams. On EuroSAT they come from 20 models, of which half have learned a shift.\n"_s,
        {}};
    SceneRunner runner(job);
    for (const qsizetype references : {kUsualReference, std::int64_t{100}}) {
        TRY_ASSIGN(const auto counts, falseAlarmsOnEurosat(references, runner, job));
        addAlarmRows(u"EuroSAT, reference of %1"_s.arg(countText(references)), counts,
                     kCleanStreams * kCleanLength, report);
    }
    TRY_ASSIGN(const SceneImages tundra, sceneImages(u"tundra"_s));
    QMap<qint64, qint64> counts{
        {kMinImagesPerFalseAlarm, 0}, {1000, 0}, {kDefaultImagesPerFalseAlarm, 0}};
    qint64 images = 0;
    for (int seed = 0; seed < kCleanStreams; ++seed) {
        job.report({u"tundra"_s, seed, kCleanStreams});
        TRY_ASSIGN(const qint64 length, watchTundra(tundra, seed, runner, counts));
        images += length;
    }
    addAlarmRows(u"tundra, halves by day"_s, counts, images, report);
    return report;
}

Result<BenchReport> benchWatchDelay(const Job& job)
{
    BenchReport report{
        u"Images from the change to the first alarm, in 100 streams of EuroSAT of which a quarter turns corrupt after 100 images. The reference has 1,000.\n"_s,
        {}};
    TRY(addDelays(u"mixed"_s, ShiftKind::Mixed, false, job, report));
    TRY(addDelays(u"mixed, learned"_s, ShiftKind::Mixed, true, job, report));
    TRY(addDelays(u"faint blur"_s, ShiftKind::FaintBlur, false, job, report));
    TRY(addDelays(u"faint blur, learned"_s, ShiftKind::FaintBlur, true, job, report));
    return report;
}

} // namespace kindred
