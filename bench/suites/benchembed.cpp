#include "bench/benchmarks.h"

#include "base/errors.h"
#include "bench/driving.h"
#include "bench/imagesets.h"
#include "bench/largephotos.h"
#include "bench/peer.h"
#include "dataset/scanner.h"
#include "features/embedder.h"

#include <QTemporaryDir>
#include <QThread>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

constexpr qsizetype kWarmUpImages = 12;
/// All take turns, so that a machine whose speed drifts treats them alike.
constexpr qsizetype kTurnImages = 48;
/// In every second turn.
constexpr qsizetype kLargeInTurn = 32;
constexpr qsizetype kLargeImages = 3 * kLargeInTurn;
/// Threads spin for 200 ms after their work, which would slow the next in turn.
constexpr int kPauseMilliseconds = 250;

struct Runner {
    QString key;
    QString name;
    QString setting{};
    qsizetype images = 0;
    double seconds = 0;
    /// The lowest, to transformers in fp32.
    double cosine = 1;

    double rate() const { return static_cast<double>(images) / seconds; }

    Result<> add(const Result<Peer::Answer>& answer, const Peer::Answer& reference)
    {
        return answer.transform([&](const Peer::Answer& turn) {
            setting = turn.setting;
            images += turn.features.rows;
            seconds += turn.seconds;
            cosine = std::min(cosine, lowestCosine(turn.features, reference.features));
        });
    }
};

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

Result<QList<Runner>> runRace(const ResolvedEncoder& encoder, Peer& peer, const Items& files,
                              const Items& large, const QString& title, const Job& job)
{
    const QTemporaryDir emptyCache;
    FileHashes hashes(emptyCache.path());
    Embedder embedder(encoder, hashes, emptyCache.path());
    QList<Runner> runners{{u"kindred"_s, u"Kindred"_s}, {u"kindred_12mp"_s, u"Kindred, 12 MP"_s}};
    for (const QString& name :
         {u"OpenVINO bf16"_s, u"OpenVINO fp32"_s, u"onnxruntime"_s, u"transformers"_s}) {
        runners << Runner{name.toLower().replace(u' ', u'_'), name};
    }
    const auto ask = [&](const Runner& runner, const Items& items) {
        QThread::msleep(kPauseMilliseconds);
        return peer.embed(encoder.pretrained, pathsOf(items), {{u"runtime"_s, runner.name}});
    };
    const auto takeTurn = [&](const Items& items, Runner& own,
                              std::span<Runner> peers) -> Result<> {
        TRY_ASSIGN(const Peer::Answer exact, ask(runners.last(), items));
        TRY(own.add(embedTimed(embedder, items, job), exact));
        for (Runner& other : peers) {
            TRY(other.add(&other == &runners.last() ? exact : ask(other, items), exact));
        }
        return {};
    };
    Result<> done =
        embedder.embed(files.mid(0, kWarmUpImages), {job.stop}).transform([](const Embedded&) {});
    for (qsizetype turn = 0; done && kWarmUpImages + turn * kTurnImages < files.size(); ++turn) {
        job.report({u"Timing "_s + title, turn * kTurnImages, files.size()});
        done = takeTurn(files.mid(kWarmUpImages + turn * kTurnImages, kTurnImages), runners[0],
                        std::span(runners).subspan(2));
        if (const Items some = large.mid(turn / 2 * kLargeInTurn, kLargeInTurn);
            done && turn % 2 == 0 && !some.isEmpty()) {
            done = takeTurn(some, runners[1], {});
        }
    }
    return done.transform([&] { return runners; });
}

} // namespace

Result<BenchReport> benchEmbed(const Job& job)
{
    const QTemporaryDir folder;
    TRY_ASSIGN(const QString& root, imageSet(u"flowers"_s));
    TRY_ASSIGN(const auto scan, scanFolder(root, job));
    TRY_ASSIGN(const auto large, enlarged(scan.images.mid(0, kLargeImages), folder.path(), job));
    QString text = u"Images a second on %1 CPU threads. Kindred goes from JPEG files to its cache. "
                   u"The others run the\n"
                   "same blocks on pixels in memory, each at its fastest setting. The ratio is "
                   "Kindred's rate to the\n"
                   "row's, and the cosine is the lowest to transformers."_s.arg(computeThreads());
    QJsonArray rows;
    Peer peer(u"runtimes.py"_s);
    const std::string fastest(nameOf(*choosePrecision("auto", Device::Cpu)));
    for (const QString& name : usualEncoderNames()) {
        TRY_ASSIGN(const ResolvedEncoder& resolved,
                   resolveEncoder({name, {{"precision", fastest}}}, job));
        TRY_ASSIGN(const auto race, runRace(resolved, peer, scan.images, large, name, job));
        text += u"\n\n%1 images   rate  ratio   cosine  setting"_s.arg(name.leftJustified(15));
        QJsonObject row{{u"encoder"_s, name}};
        for (const Runner& runner : race) {
            const double ratio = race.first().rate() / runner.rate();
            text += QString::asprintf("\n%-15s %6lld %6.1f %6.2f %8.5f  %s",
                                      qPrintable(runner.name), runner.images, runner.rate(), ratio,
                                      runner.cosine, qPrintable(runner.setting));
            row[runner.key] = QJsonObject{{u"images"_s, runner.images},
                                          {u"rate"_s, runner.rate()},
                                          {u"ratio"_s, ratio},
                                          {u"lowest_cosine"_s, runner.cosine},
                                          {u"setting"_s, runner.setting}};
        }
        rows << row;
    }
    return BenchReport{text, {{u"threads"_s, computeThreads()}, {u"encoders"_s, rows}}};
}

} // namespace kindred
