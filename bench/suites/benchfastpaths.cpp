#include "bench/benchmarks.h"

#include "base/errors.h"
#include "bench/driving.h"
#include "bench/generatedpool.h"
#include "bench/imagesets.h"
#include "bench/largephotos.h"
#include "compute/fastpaths.h"
#include "dataset/scanner.h"
#include "features/embedder.h"
#include "pipeline/learn.h"
#include "platform/locations.h"

#include <QScopeGuard>
#include <QTemporaryDir>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

constexpr int kRuns = 3;
constexpr qsizetype kPhotos = 48;
constexpr qsizetype kPoolSize = 50'000;

struct Race {
    QString key;
    QString work;
    FastPath path;
    QString peer;
    std::function<Result<>()> run;
};

/// Median seconds with the library, and with Kindred's own code. The two take turns, after a run
/// that warms the caches.
Result<std::array<double, 2>> timeBothWays(const Race& race, const Job& job)
{
    const auto restore = qScopeGuard([&] { useFastPath(race.path, true); });
    std::array<std::vector<double>, 2> seconds;
    Result<> done = race.run();
    for (int turn = 0; done && turn < 2 * kRuns; ++turn) {
        job.report({u"Timing "_s + race.work, turn, qint64{2} * kRuns});
        useFastPath(race.path, turn % 2 == 1);
        const auto start = Clock::now();
        done = job.stop.stop_requested() ? stopped() : race.run();
        seconds.at(turn % 2).push_back(since(start) / 1000);
    }
    return done.transform([&] {
        std::ranges::for_each(seconds, std::ranges::sort);
        return std::array{seconds[0][kRuns / 2], seconds[1][kRuns / 2]};
    });
}

Result<> embedAnew(const Items& files, const ResolvedEncoder& encoder, const Job& job)
{
    const QTemporaryDir emptyCache;
    FileHashes hashes(emptyCache.path());
    TRY(Embedder(encoder, hashes, emptyCache.path()).embed(files, {job.stop}));
    return {};
}

Result<BenchReport> reportOn(const std::vector<Race>& races, const Job& job)
{
    BenchReport report{
        u"Median seconds of %1 runs for a whole job, with a library and with Kindred's own code in "
        u"its place, on %2 CPU threads.\n\n"
        "job                          library          its time  Kindred's  speed-up"_s.arg(kRuns)
            .arg(computeThreads()),
        {{u"threads"_s, computeThreads()}}};
    for (const Race& race : races) {
        TRY_ASSIGN(const auto seconds, timeBothWays(race, job));
        const auto [library, own] = seconds;
        report.text += QString::asprintf("\n%-28s %-16s %8.2f %10.2f %9.2f", qPrintable(race.work),
                                         qPrintable(race.peer), library, own, library / own);
        report.json[race.key] =
            QJsonObject{{u"library_seconds"_s, library}, {u"kindred_seconds"_s, own}};
    }
    return report;
}

} // namespace

Result<BenchReport> benchFastPaths(const Job& job)
{
    const QTemporaryDir folder;
    const RunSettings find = RunSettings::defaults(Task::Find);
    const RunSettings drift = RunSettings::defaults(Task::Drift);
    TRY_ASSIGN(const auto findEncoder, resolveEncoder(find.encoder, job));
    TRY_ASSIGN(const auto driftEncoder, resolveEncoder(drift.encoder, job));
    TRY_ASSIGN(const QString& root, imageSet(u"flowers"_s));
    TRY_ASSIGN(const Scan& scan, scanFolder(root, job));
    TRY_ASSIGN(const auto photos, enlarged(scan.images.mid(0, kPhotos), folder.path(), job));
    // The made-up features stay out of the user's cache.
    const auto restore =
        qScopeGuard([own = qgetenv("KINDRED_CACHE")] { qputenv("KINDRED_CACHE", own); });
    QFile::link(cacheFolder() + u"/models"_s, folder.filePath(u"models"_s));
    qputenv("KINDRED_CACHE", QFile::encodeName(folder.path()));
    TRY_ASSIGN(const auto made, generatePool(folder.filePath(u"generated"_s), kPoolSize,
                                             {findEncoder, driftEncoder}, folder.path(), job));
    TRY_ASSIGN(const auto pool, scanFolder(made.pool, job));
    TRY_ASSIGN(const auto reference, scanFolder(made.reference, job));
    Items picks;
    std::ranges::copy_if(pool.images, std::back_inserter(picks), GeneratedPool::isWanted);
    const MethodRegistry methods(pluginFolders());
    const auto learning = [&](const LearnRequest& request) {
        return [&, request] {
            FileHashes hashes;
            return learn(request, methods, hashes, {job.stop}).transform([](const Run&) {});
        };
    };
    const auto embedding = [&](const ResolvedEncoder& encoder) {
        return [&] { return embedAnew(photos, encoder, job); };
    };
    ResolvedEncoder inBytes = findEncoder;
    inBytes.precision = Precision::Int8;
    return reportOn(
        {{u"jpeg_find"_s, u"48 x 12 MP, dinov2-small"_s, FastPath::JpegSkim, u"libjpeg-turbo"_s,
          embedding(findEncoder)},
         {u"jpeg_drift"_s, u"48 x 12 MP, vit-b16-block6"_s, FastPath::JpegSkim, u"libjpeg-turbo"_s,
          embedding(driftEncoder)},
         {u"bytes"_s, u"300 photographs in int8"_s, FastPath::ByteProducts, u"oneDNN"_s,
          [&] { return embedAnew(scan.images, inBytes, job); }},
         {u"narrow_small"_s, u"Find on 10,000"_s, FastPath::NarrowProducts, u"LibTorch"_s,
          learning({pool.images.mid(0, 10'000), picks.mid(0, 10), find})},
         {u"narrow"_s, u"Find on 50,000"_s, FastPath::NarrowProducts, u"LibTorch"_s,
          learning({pool.images, picks.mid(0, 10), find})},
         {u"cells_find"_s, u"Find on 50,000"_s, FastPath::CellSearch, u"FAISS"_s,
          learning({pool.images, picks.mid(0, 10), find})},
         {u"cells_drift"_s, u"Drift on 50,000"_s, FastPath::CellSearch, u"FAISS"_s,
          learning({pool.images, reference.images, drift})}},
        job);
}

} // namespace kindred
