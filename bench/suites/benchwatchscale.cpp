#include "bench/benchmarks.h"

#include "base/errors.h"
#include "base/words.h"
#include "bench/driftsets.h"
#include "platform/files.h"
#include "platform/locations.h"
#include "platform/process.h"
#include "project/watchledger.h"

#include <QElapsedTimer>
#include <QProcess>
#include <QTemporaryDir>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

constexpr qint64 kArrivalsAtOnce = 1000;
constexpr qint64 kArrivalsInAll = 100'000;
constexpr int kFilesTimed = 20;
constexpr int kPatienceMilliseconds = 300'000;

/// The real command on a folder, with a Drift model whose encoder stops after one block.
class WatchUnderTest {
public:
    WatchUnderTest() = default;
    WatchUnderTest(const WatchUnderTest&) = delete;
    WatchUnderTest& operator=(const WatchUnderTest&) = delete;
    ~WatchUnderTest() { stop(); }

    Result<> makeModel()
    {
        TRY_ASSIGN(m_tiles, imagesOf(u"eurosat"_s));
        TRY(add(u"trusted"_s, 500));
        TRY(add(u"feed"_s, 100));
        launch(
            u"drift feed --reference trusted --encoder dinov2-small --set block=1 --model model"_s);
        return m_process.waitForFinished(kPatienceMilliseconds) && m_process.exitCode() == 0
                   ? Result<>()
                   : fail("Drift failed: %1", QString::fromUtf8(m_process.readAllStandardError()));
    }

    void start() { launch(u"watch model feed --project record.kindred --all"_s); }
    void stop()
    {
        m_process.terminate();
        m_process.waitForFinished();
        m_process.readAllStandardOutput();
    }

    /// Adds files to the watched folder, and waits until each has had its line.
    Result<> feed(qint64 count)
    {
        TRY(add(u"feed"_s, count));
        for (const QByteArray last = u"\"%1.jpg\""_s.arg(m_added - 1).toUtf8();
             m_process.canReadLine() || m_process.waitForReadyRead(kPatienceMilliseconds);) {
            if (m_process.canReadLine() && m_process.readLine().contains(last)) {
                return {};
            }
        }
        return fail("The watch gave no line: %1",
                    QString::fromUtf8(m_process.readAllStandardError()));
    }

    /// Brings the folder and its record to `total` images, with empty files that count as scored.
    Result<> fillUpTo(qint64 total) const
    {
        TRY_ASSIGN(const Project project, Project::open(m_folder.filePath(u"record.kindred"_s)));
        const WatchLedger ledger(project);
        while (true) {
            TRY_ASSIGN(const Watch watch, ledger.watch(1));
            WatchStep step{watch};
            for (qint64& images = step.watch.state.images;
                 images < total && step.arrivals.size() < kArrivalsInAll;) {
                const QString name = u"old%1.jpg"_s.arg(++images);
                QFile file(joinPath(watch.folder, name));
                if (!file.open(QIODevice::WriteOnly)) {
                    return fail("Cannot write %1: %2.", file.fileName(), file.errorString());
                }
                step.arrivals << Arrival{.file = {name, FileStamp::of(file)}, .number = images};
            }
            if (step.arrivals.isEmpty()) {
                return {};
            }
            TRY(ledger.commit(step));
        }
    }

    double megabytes() const
    {
        return static_cast<double>(allocatedBytes(m_process.processId())) / 1e6;
    }

private:
    void launch(const QString& line)
    {
        m_process.setWorkingDirectory(m_folder.path());
        m_process.start(installedProgram(u"kindred"_s), line.split(u' '));
    }

    Result<> add(const QString& folder, qint64 count)
    {
        TRY(ensureFolder(m_folder.filePath(folder)));
        for (const qint64 end = m_added + count; m_added < end; ++m_added) {
            if (!QFile::copy(m_tiles[m_added % m_tiles.size()].path(),
                             m_folder.filePath(u"%1/%2.jpg"_s.arg(folder).arg(m_added)))) {
                return fail("Cannot write into %1.", m_folder.path());
            }
        }
        return {};
    }

    QTemporaryDir m_folder;
    QProcess m_process;
    Items m_tiles;
    qint64 m_added = 0;
};

/// From writing one file to its line, of which a second is the wait for the file to stay the same.
Result<> addLatency(const QString& after, WatchUnderTest& watch, BenchReport& report)
{
    QList<qint64> times;
    QElapsedTimer clock;
    for (int file = 0; file < kFilesTimed; ++file) {
        clock.start();
        TRY(watch.feed(1));
        times << clock.elapsed();
    }
    std::ranges::sort(times);
    report.text += u"\nOne more file after %1: %2 ms at the median, with %3 MB."_s.arg(after)
                       .arg(times[kFilesTimed / 2])
                       .arg(watch.megabytes(), 0, 'f', 0);
    report.json[u"ms after "_s + after] = times[kFilesTimed / 2];
    return {};
}

} // namespace

Result<BenchReport> benchWatchScale(const Job& job)
{
    BenchReport report{
        u"kindred watch on one flat folder of EuroSAT tiles, with an encoder of one block. Memory is what it has allocated.\n"_s,
        {}};
    WatchUnderTest watch;
    TRY(watch.makeModel());
    watch.start();
    for (qint64 done = kArrivalsAtOnce; done <= kArrivalsInAll && !job.stop.stop_requested();
         done += kArrivalsAtOnce) {
        job.report({u"Watching"_s, done, kArrivalsInAll, Progress::Unit::Images});
        TRY(watch.feed(kArrivalsAtOnce));
        TRY(done == kArrivalsAtOnce ? addLatency(u"a thousand"_s, watch, report) : Result<>());
        if (done % (kArrivalsInAll / 5) == 0) {
            report.text += u"\nAfter %1: %2 MB."_s.arg(countText(done, u"arrival"_s))
                               .arg(watch.megabytes(), 0, 'f', 0);
            report.json[u"mb after %1"_s.arg(done)] = watch.megabytes();
        }
    }
    watch.stop();
    job.report({u"Filling the folder"_s});
    TRY(job.stop.stop_requested() ? stopped() : watch.fillUpTo(1'000'000));
    QElapsedTimer clock;
    clock.start();
    watch.start();
    TRY(watch.feed(1));
    report.text += u"\nStarting again on a million files: %1."_s.arg(
        durationText(static_cast<double>(clock.elapsed()) / 1000));
    report.json[u"restart_ms"_s] = clock.elapsed();
    TRY(addLatency(u"a million"_s, watch, report));
    return report;
}

} // namespace kindred
