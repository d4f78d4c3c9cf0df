#include "bench/suites/benchscale.h"

#include "base/errors.h"
#include "base/words.h"
#include "bench/driving.h"
#include "bench/generatedpool.h"
#include "bench/memorywatch.h"
#include "cache/upkeep.h"
#include "dataset/scanner.h"
#include "platform/files.h"
#include "platform/locations.h"
#include "platform/paths.h"

#include <QCoreApplication>
#include <QJsonDocument>
#include <QProcess>
#include <QScopeGuard>
#include <QTemporaryDir>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

constexpr qsizetype kPicks = 10;

struct Command {
    QString key;
    QString name;
    /// POOL and REFERENCE stand for those folders.
    QString line;
};

QList<Command> commands()
{
    return {{u"embed_new"_s, u"embed, reading every file"_s, u"embed POOL"_s},
            {u"embed"_s, u"embed, files unchanged"_s, u"embed POOL"_s},
            {u"embed_out"_s, u"embed --out"_s, u"embed POOL --out features.npy"_s},
            {u"similarity"_s, u"find --method similarity"_s,
             u"find POOL --positives picks.txt --method similarity"_s},
            {u"find"_s, u"find"_s, u"find POOL --positives picks.txt --out scores.csv"_s},
            {u"find_project"_s, u"find --project"_s,
             u"find POOL --positives picks.txt --project bench.kindred"_s},
            {u"discriminant"_s, u"drift --method discriminant"_s,
             u"drift POOL --reference REFERENCE --method discriminant"_s},
            {u"drift"_s, u"drift"_s, u"drift POOL --reference REFERENCE --out scores.csv"_s},
            {u"export"_s, u"export --out --model --report"_s,
             u"export bench.kindred --out scores.csv --model model --report report.html"_s},
            {u"score"_s, u"score"_s, u"score model POOL --out scores.csv"_s},
            {u"cache"_s, u"cache"_s, u"cache"_s}};
}

Result<> runCommand(const Command& command, const GeneratedPool& made, const QString& folder,
                    const Job& job, BenchReport& report)
{
    job.report({u"Running "_s + command.name});
    QStringList words = command.line.split(u' ') << u"--json"_s;
    std::ranges::replace(words, u"POOL"_s, made.pool);
    std::ranges::replace(words, u"REFERENCE"_s, made.reference);
    QProcess process;
    process.setWorkingDirectory(folder);
    const auto start = Clock::now();
    process.start(installedProgram(u"kindred"_s), words);
    const MemoryWatch memory(process.processId());
    process.waitForFinished(-1);
    const double seconds = since(start) / 1000;
    if (process.exitStatus() != QProcess::NormalExit || process.exitCode() != 0) {
        return job.stop.stop_requested() ? stopped()
                                         : fail("%1 failed. %2", command.line,
                                                QString::fromUtf8(process.readAllStandardError()));
    }
    report.text += QString::asprintf("\n%-34s %7.1f %7.2f", qPrintable(command.name), seconds,
                                     memory.peakGigabytes());
    report.json[command.key] =
        QJsonObject{{u"seconds"_s, seconds}, {u"peak_gigabytes"_s, memory.peakGigabytes()}};
    return {};
}

Result<BenchReport> benchCommands(const GeneratedPool& made, const QString& folder, const Job& job)
{
    TRY_ASSIGN(const auto scan, scanFolder(made.pool, job));
    Items picks = scan.images;
    picks.removeIf(std::not_fn(GeneratedPool::isWanted));
    TRY(writeFile(joinPath(folder, u"picks.txt"_s),
                  pathsOf(picks.first(kPicks)).join(u'\n').toUtf8()));
    for (const QString& part : {u"hashes"_s, u"indexes"_s}) {
        QDir(joinPath(cacheFolder(), part)).removeRecursively();
    }
    BenchReport report{u"command                            seconds      GB"_s, {}};
    for (const Command& command : commands()) {
        TRY(runCommand(command, made, folder, job, report));
    }
    return report;
}

/// Runs `benchOpen` in a process of its own, which knows none of the paths yet.
Result<BenchReport> benchOpenAfresh(const QString& project, const QString& title)
{
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    environment.insert(u"KINDRED_PROJECT"_s, project);
    QProcess process;
    process.setProcessEnvironment(environment);
    process.start(QCoreApplication::applicationFilePath(), {u"open"_s, u"--json"_s});
    process.waitForFinished(-1);
    const QJsonObject json = QJsonDocument::fromJson(process.readAllStandardOutput()).object();
    if (json.isEmpty()) {
        return fail("The window failed. %1", QString::fromUtf8(process.readAllStandardError()));
    }
    const auto seconds = [&](QLatin1StringView key) {
        return json[key]["median_ms"_L1].toDouble() / 1000;
    };
    return BenchReport{
        title + QString::asprintf(
                    ": the gallery after %.1f s, \"more like this\" after %.1f s,\n"
                    "a retrained ranking after %.1f s, and every file checked after %.1f s.",
                    seconds("gallery"_L1), seconds("alike"_L1), seconds("retrained"_L1),
                    seconds("checked"_L1)),
        json};
}

/// Made-up features must never reach the user's own cache, so this one borrows only its weights.
Result<> borrowWeights(const QString& cache)
{
    const QString link = cache + u"/models"_s;
    TRY(setCacheLimit(cache, kNoCacheLimit));
    return QFile::exists(link) || QFile::link(cacheFolder() + u"/models"_s, link)
               ? Result<>()
               : fail("Cannot create %1.", link);
}

Result<BenchReport> benchAt(qsizetype size, const Job& job)
{
    std::vector<ResolvedEncoder> encoders;
    for (const QString& name : usualEncoderNames()) {
        TRY_ASSIGN(const auto encoder, resolveEncoder({name, {}, *chooseDevice("auto")}, job));
        encoders.push_back(encoder);
    }
    const QTemporaryDir scratch;
    const QString folder = QDir(qEnvironmentVariable("KINDRED_GENERATED", scratch.path()))
                               .absoluteFilePath(QString::number(size));
    const QString cache = folder + u"/cache"_s;
    TRY(borrowWeights(cache));
    TRY_ASSIGN(const GeneratedPool made, generatePool(folder, size, encoders, cache, job));
    const auto restore =
        qScopeGuard([own = cacheFolder().toLocal8Bit()] { qputenv("KINDRED_CACHE", own); });
    qputenv("KINDRED_CACHE", cache.toLocal8Bit());
    TRY_ASSIGN(const BenchReport ofCommands, benchCommands(made, scratch.path(), job));
    const QString project = scratch.filePath(u"bench.kindred"_s);
    TRY_ASSIGN(const BenchReport first, benchOpenAfresh(project, u"The first opening"_s));
    TRY_ASSIGN(const BenchReport again, benchOpenAfresh(project, u"Reopening"_s));
    TRY_ASSIGN(const BenchReport ofWindow, benchScaleWindow(project, made.reference, job));
    BenchReport report = joinReports({{u"commands"_s, ofCommands},
                                      {u"first_opening"_s, first},
                                      {u"reopening"_s, again},
                                      {u"window"_s, ofWindow}});
    report.text.prepend(
        u"%1 generated files with generated features, and a reference of %2, on %3.\n"
        "Memory is the peak of what is allocated, without mapped files.\n\n"_s.arg(
            countText(size), countText(size / 10),
            QString::fromStdString(describeDevice(encoders[0].device))));
    report.json[u"images"_s] = size;
    return report;
}

} // namespace

Result<BenchReport> benchScaleSmall(const Job& job)
{
    return benchAt(100'000, job);
}

Result<BenchReport> benchScaleLarge(const Job& job)
{
    return benchAt(1'000'000, job);
}

} // namespace kindred
