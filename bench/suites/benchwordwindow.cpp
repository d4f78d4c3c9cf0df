#include "bench/benchmarks.h"

#include "base/errors.h"
#include "bench/benchwindow.h"
#include "bench/driving.h"
#include "bench/generatedpool.h"
#include "bench/imagesets.h"
#include "platform/locations.h"
#include "platform/paths.h"

#include <QLineEdit>
#include <QScopeGuard>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

constexpr qsizetype kGeneratedImages = 100'000;

/// The time until the window shows a ranking for the words.
Result<double> timeSearch(BenchWindow& desk, const QString& words, const Job& job)
{
    auto& box = *desk.window.findChild<QLineEdit*>("words");
    const Runs& runs = desk.workspace.session().runs();
    box.setText(words);
    const auto start = Clock::now();
    press(box, Qt::Key_Return);
    runUntil([&] {
        return (runs.shown() != nullptr && runs.shown()->settings.words == words) ||
               !desk.problem.isEmpty() || job.stop.stop_requested();
    });
    return desk.problem.isEmpty() ? Result<double>(since(start)) : fail("%1", desk.problem);
}

Result<> timeFirstHits(const QString& folder, const Job& job, BenchReport& report)
{
    BenchWindow desk;
    TRY(desk.openFolder(folder, {}));
    TRY_ASSIGN(const double first, timeSearch(desk, u"a dog"_s, job));
    addTimes(u"first_hits"_s, u"first hits, nothing embedded"_s, {first}, report);
    return {};
}

Result<> timeQueries(const ResolvedEncoder& encoder, const Job& job, BenchReport& report)
{
    TRY_ASSIGN(const GeneratedPool made,
               generatePool(joinPath(cacheFolder(), u"generated"_s), kGeneratedImages, {encoder},
                            cacheFolder(), job));
    BenchWindow desk;
    TRY(desk.openFolder(made.pool, {.encoder = {kBestEncoder}}));
    Milliseconds times;
    for (
        const QString& words :
        u"a fox,a deer at night,snow,a person on a path,two birds,a red car,fog,an empty scene,a wild boar,rain on the lens,a cat"_s
            .split(u',')) {
        TRY(desk.settle(job));
        TRY_ASSIGN(times.emplace_back(), timeSearch(desk, words, job));
    }
    addTimes(u"first_query"_s, u"first query, 100,000 embedded"_s, {times.front()}, report);
    addTimes(u"query"_s, u"new query, 100,000 embedded"_s, {times.begin() + 1, times.end()},
             report);
    return {};
}

} // namespace

Result<BenchReport> benchWordsWindow(const Job& job)
{
    TRY_ASSIGN(const QString photographs, imageSet(u"voc"_s));
    TRY(resolveEncoder({kBestEncoder}, job));
    // A cache that has the weights and nothing else.
    const QTemporaryDir cache;
    const QString usual = cacheFolder();
    QFile::link(joinPath(usual, u"models"_s), cache.filePath(u"models"_s));
    qputenv("KINDRED_CACHE", QFile::encodeName(cache.path()));
    const auto restore = qScopeGuard([&] { qputenv("KINDRED_CACHE", QFile::encodeName(usual)); });

    BenchReport report{
        u"From Enter in the box of words to a ranking in the window, on voc and on generated\nimages, with %1 CPU threads.\n\n"_s
                .arg(computeThreads()) +
            kTimesHeading,
        {}};
    TRY(timeFirstHits(photographs, job, report));
    TRY_ASSIGN(const ResolvedEncoder encoder, resolveEncoder({kBestEncoder}, job));
    TRY(timeQueries(encoder, job, report));
    return report;
}

} // namespace kindred
