#include "bench/benchmarks.h"

#include "base/errors.h"
#include "bench/imagesets.h"
#include "bench/peer.h"
#include "features/embedder.h"
#include "images/scanner.h"

#include <QElapsedTimer>
#include <QJsonArray>
#include <QTemporaryDir>
#include <QThread>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

constexpr qsizetype kWarmUpImages = 12;
/// The two sides take turns, so that a machine whose speed drifts treats them alike.
constexpr qsizetype kTurnImages = 48;
/// OpenMP's threads spin for 200 ms after their work, which would slow the other side.
constexpr int kPauseMilliseconds = 250;

struct Race {
    qsizetype images = 0;
    double seconds = 0;
    double peerSeconds = 0;
    int peerBatch = 0;
    double cosine = 1;
};

Result<int> fastestBatch(Peer& peer, const Checkpoint& checkpoint, const QStringList& files)
{
    std::pair best{std::numeric_limits<double>::max(), 0};
    // The first also warms up, so it comes again.
    for (const int batch : {2, 4, 8, 2}) {
        const auto answer = peer.embed(checkpoint, files.mid(0, 24), batch);
        if (!answer) {
            return passOn(answer);
        }
        best = std::min(best, {answer->seconds, batch});
    }
    return best.second;
}

Result<> takeTurns(Embedder& embedder, Peer& peer, const QStringList& files, const Job& job,
                   Race& race)
{
    QThread::msleep(kPauseMilliseconds);
    QElapsedTimer clock;
    clock.start();
    const auto embedded = embedder.embed(files, {job.stop});
    race.seconds += static_cast<double>(clock.nsecsElapsed()) / 1e9;
    if (!embedded) {
        return passOn(embedded);
    }
    QByteArrayList hashes;
    std::ranges::transform(embedded->files, std::back_inserter(hashes), &EmbeddedFile::hash);
    QThread::msleep(kPauseMilliseconds);
    return embedder.features(hashes).and_then([&](const Matrix& features) {
        return peer.embed(embedder.encoder().checkpoint, files, race.peerBatch)
            .transform([&](const Peer::Answer& answer) {
                race.images += files.size();
                race.peerSeconds += answer.seconds;
                race.cosine = std::min(race.cosine, lowestCosine(features, answer.features));
            });
    });
}

Result<Race> runRace(const ResolvedEncoder& encoder, Peer& peer, const QStringList& files,
                     const QString& title, const Job& job)
{
    job.report({u"Warming up "_s + title});
    const QTemporaryDir emptyCache;
    FileHashes hashes;
    Embedder embedder(encoder, hashes, emptyCache.path());
    const auto batch =
        embedder.embed(files.mid(0, kWarmUpImages), {job.stop}).and_then([&](const Embedded&) {
            return fastestBatch(peer, encoder.checkpoint, files);
        });
    if (!batch) {
        return passOn(batch);
    }
    Race race{.peerBatch = *batch};
    for (qsizetype first = kWarmUpImages; first < files.size(); first += kTurnImages) {
        job.report({u"Timing "_s + title, first, files.size()});
        if (const auto done = takeTurns(embedder, peer, files.mid(first, kTurnImages), job, race);
            !done) {
            return passOn(done);
        }
    }
    return race;
}

} // namespace

Result<BenchReport> benchEmbed(const Job& job)
{
    const auto scan =
        imageSet(u"flowers"_s).and_then([&](const QString& root) { return scanFolder(root, job); });
    if (!scan) {
        return passOn(scan);
    }
    QString text =
        u"Images a second on %1 CPU threads. Kindred goes from JPEG files to its cache;\n"
        "transformers runs the same blocks in fp32 on pixels in memory.\n\n"
        "encoder         precision  images  Kindred  transformers  ratio  lowest cosine"_s.arg(
            computeThreads());
    QJsonArray rows;
    Peer peer;
    for (const QString& name : encoderNames()) {
        const auto encoder = resolveEncoder({name}, job);
        const auto race = encoder.and_then([&](const ResolvedEncoder& resolved) {
            return runRace(resolved, peer, scan->images, name, job);
        });
        if (!race) {
            return passOn(race);
        }
        const QString precision = QString::fromUtf8(nameOf(encoder->precision));
        const double rate = static_cast<double>(race->images) / race->seconds;
        const double peerRate = static_cast<double>(race->images) / race->peerSeconds;
        text += QString::asprintf("\n%-15s %-9s %7lld %8.1f %13.1f %6.2f %14.5f", qPrintable(name),
                                  qPrintable(precision), race->images, rate, peerRate,
                                  rate / peerRate, race->cosine);
        rows << QJsonObject{{u"encoder"_s, name},          {u"precision"_s, precision},
                            {u"images"_s, race->images},   {u"rate"_s, rate},
                            {u"peer_rate"_s, peerRate},    {u"peer_batch"_s, race->peerBatch},
                            {u"ratio"_s, rate / peerRate}, {u"lowest_cosine"_s, race->cosine}};
    }
    return BenchReport{text, {{u"threads"_s, computeThreads()}, {u"encoders"_s, rows}}};
}

} // namespace kindred
