#include "bench/benchmarks.h"

#include "base/errors.h"
#include "bench/driving.h"
#include "bench/imagesets.h"
#include "bench/largephotos.h"
#include "bench/peer.h"
#include "compute/ordering.h"
#include "dataset/scanner.h"
#include "features/embedder.h"

#include <QJsonArray>
#include <QTemporaryDir>
#include <QThread>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

constexpr qsizetype kWarmUpImages = 12;
/// All take turns in each run, so that a machine whose speed drifts treats them alike.
constexpr qsizetype kRuns = 5;
constexpr qsizetype kRunImages = 48;
constexpr qsizetype kLargeInRun = 16;
/// Threads spin for 200 ms after their work, which would slow the next in turn.
constexpr int kPauseMilliseconds = 250;

struct Runner {
    QString name;
    QString setting{};
    /// Images a second, in each run.
    std::vector<float> rates{};
    /// The lowest, to transformers in fp32.
    double cosine = 1;

    void add(const Peer::Answer& run, const Peer::Answer& exact)
    {
        setting = run.setting;
        rates.push_back(static_cast<float>(static_cast<double>(run.features.rows) / run.seconds));
        cosine = std::min(cosine, lowestCosine(run.features, exact.features));
    }

    /// The median over the runs.
    float ratioTo(const Runner& other) const
    {
        std::vector<float> ratios;
        std::ranges::transform(rates, other.rates, std::back_inserter(ratios), std::divides());
        return medianOf(ratios);
    }
};

/// Kindred in one precision, with a cache that starts empty.
struct Entrant {
    explicit Entrant(const ResolvedEncoder& encoder) : embedder(encoder, hashes, cache.path()) {}

    QTemporaryDir cache;
    FileHashes hashes{cache.path()};
    Embedder embedder;
};

/// The rows of the table, in this order.
enum Row : std::uint8_t { Usual, Int8, Large, OpenVino };

Result<Peer::Answer> embedTimed(Embedder& embedder, const Items& files, const Job& job)
{
    QThread::msleep(kPauseMilliseconds);
    const auto start = Clock::now();
    const auto embedded = embedder.embed(files, {job.stop});
    const double seconds = since(start) / 1000;
    return embedded
        .and_then([&](const Embedded& done) {
            ContentHashes hashes;
            std::ranges::transform(done.files, std::back_inserter(hashes), &EmbeddedFile::hash);
            return embedder.features(hashes);
        })
        .transform([&](const Features& features) {
            return Peer::Answer{features.matrix(), seconds,
                                QString::fromUtf8(nameOf(embedder.encoder()->precision))};
        });
}

Result<QList<Runner>> runRace(ResolvedEncoder encoder, const Items& files, const Items& large,
                              const QString& title, const Job& job)
{
    TRY_ASSIGN(encoder.precision, choosePrecision("auto", Device::Cpu));
    Entrant usual(encoder);
    TRY_ASSIGN(encoder.precision, choosePrecision("int8", Device::Cpu));
    Entrant int8(encoder);
    QList<Runner> runners{{u"Kindred"_s},          {u"Kindred int8"_s},  {u"Kindred 12 MP"_s},
                          {u"OpenVINO"_s},         {u"OpenVINO int8"_s}, {u"onnxruntime"_s},
                          {u"onnxruntime int8"_s}, {u"transformers"_s}};
    Peer peer(u"runtimes.py"_s);
    const auto calibration =
        QJsonArray::fromStringList(pathsOf(files.mid(kWarmUpImages + kRuns * kRunImages)));
    const auto ask = [&](const Runner& runner, const Items& items) {
        QThread::msleep(kPauseMilliseconds);
        return peer.embed(encoder.pretrained, pathsOf(items),
                          {{u"runtime"_s, runner.name}, {u"calibration"_s, calibration}});
    };
    const Items warmUp = files.mid(0, kWarmUpImages);
    for (const Runner& runner : runners.sliced(OpenVino)) {
        job.report({u"Choosing the settings of %1 for %2"_s.arg(runner.name, title)});
        TRY(ask(runner, warmUp));
    }
    TRY(usual.embedder.embed(warmUp, {job.stop}));
    TRY(int8.embedder.embed(warmUp, {job.stop}));

    for (qsizetype run = 0; run < kRuns; ++run) {
        job.report({u"Timing "_s + title, run, kRuns});
        const Items items = files.mid(kWarmUpImages + run * kRunImages, kRunImages);
        TRY_ASSIGN(const Peer::Answer exact, ask(runners.last(), items));
        runners.last().add(exact, exact);
        for (const auto& [row, entrant] : {std::pair{Usual, &usual}, {Int8, &int8}}) {
            TRY_ASSIGN(const Peer::Answer own, embedTimed(entrant->embedder, items, job));
            runners[row].add(own, exact);
        }
        for (Runner& other : std::span(runners).subspan(OpenVino, runners.size() - OpenVino - 1)) {
            TRY_ASSIGN(const Peer::Answer theirs, ask(other, items));
            other.add(theirs, exact);
        }
        const Items some = large.mid(run * kLargeInRun, kLargeInRun);
        TRY_ASSIGN(const Peer::Answer ofLarge, embedTimed(usual.embedder, some, job));
        TRY_ASSIGN(const Peer::Answer exactOfLarge, ask(runners.last(), some));
        runners[Large].add(ofLarge, exactOfLarge);
    }
    return runners;
}

} // namespace

Result<BenchReport> benchEmbed(const Job& job)
{
    const QTemporaryDir folder;
    TRY_ASSIGN(const QString& root, imageSet(u"flowers"_s));
    TRY_ASSIGN(const auto scan, scanFolder(root, job));
    TRY_ASSIGN(const auto large,
               enlarged(scan.images.mid(0, kRuns * kLargeInRun), folder.path(), job));
    QString text =
        u"Images a second on %1 CPU threads, as the median of %2 runs in turns. Kindred goes from "
        "JPEG files\nto its cache. The others run the same blocks on pixels in memory, each at its "
        "fastest setting.\nThe ratio is to OpenVINO, and the cosine is the lowest to "
        "transformers."_s.arg(computeThreads())
            .arg(kRuns);
    QJsonArray rows;
    for (const QString& name : usualEncoderNames() + QStringList{kWordEncoder}) {
        TRY_ASSIGN(const ResolvedEncoder& resolved, resolveEncoder({name}, job));
        TRY_ASSIGN(const auto race, runRace(resolved, scan.images, large, name, job));
        text += u"\n\n%1   rate  ratio   cosine  setting"_s.arg(name.leftJustified(16));
        QJsonObject row{{u"encoder"_s, name}};
        for (const Runner& runner : race) {
            const float rate = medianOf(runner.rates);
            const float ratio = runner.ratioTo(race[OpenVino]);
            text += QString::asprintf("\n%-16s %6.1f %6.2f %8.5f  %s", qPrintable(runner.name),
                                      rate, ratio, runner.cosine, qPrintable(runner.setting));
            row[runner.name.toLower().replace(u' ', u'_')] =
                QJsonObject{{u"rate"_s, rate},
                            {u"ratio"_s, ratio},
                            {u"lowest_cosine"_s, runner.cosine},
                            {u"setting"_s, runner.setting}};
        }
        rows << row;
    }
    return BenchReport{text, {{u"threads"_s, computeThreads()}, {u"encoders"_s, rows}}};
}

} // namespace kindred
