#include "bench/benchmarks.h"

#include "base/errors.h"
#include "bench/findtask.h"
#include "bench/scenes.h"
#include "compute/device.h"
#include "compute/metrics/metrics.h"
#include "compute/training/guard.h"
#include "dataset/filehashes.h"
#include "methods/methodregistry.h"
#include "pipeline/learn.h"
#include "platform/locations.h"
#include "results/measures.h"

#include <QJsonArray>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

constexpr int kSeeds = 5;

struct Column {
    QString key;
    QString method;
    Settings options;
    bool priorGiven = true;
    QString encoder = EncoderChoice().name;
};

/// Means over the seeds, in points.
struct Cell {
    double ap = 0;
    double f1 = 0;
    double prior = 0;
    int rangeHoldsPrior = 0;
    int collapsed = 0;
};

std::vector<std::pair<QString, TaskSpec>> cases()
{
    const auto spec = [](const QString& folder, const QString& wanted, double prior, int picks) {
        return TaskSpec{folder, wanted.split(u' '), prior, 3000, picks, 500};
    };
    const QString cifar = u"cifar10/test"_s;
    const QString eurosat = u"eurosat"_s;
    return {{u"CIFAR cat"_s, spec(cifar, u"cat"_s, 0.1, 10)},
            {u"CIFAR vehicles"_s, spec(cifar, u"airplane automobile ship truck"_s, 0.4, 100)},
            {u"EuroSAT river"_s, spec(eurosat, u"River"_s, 0.1, 10)},
            {u"EuroSAT river"_s, spec(eurosat, u"River"_s, 0.1, 100)},
            {u"EuroSAT highway"_s, spec(eurosat, u"Highway"_s, 0.02, 100)}};
}

Result<Cell> measureCell(const TaskSpec& spec, const Column& column, const MethodRegistry& methods,
                         FileHashes& hashes, const Job& job)
{
    Cell cell;
    for (std::uint64_t seed = 0; seed < kSeeds; ++seed) {
        RunSettings settings{.method = column.method,
                             .options = column.options,
                             .prior = column.priorGiven ? std::optional(spec.prior) : std::nullopt,
                             .seed = seed};
        settings.encoder.name = column.encoder;
        const auto task = drawTask(spec, seed);
        const auto run = task.and_then([&](const FindTask& drawn) {
            return learn({drawn.pool, drawn.picks, settings}, methods, hashes, job);
        });
        if (!run || job.stop.stop_requested()) {
            return run ? stopped() : passOn(run);
        }
        const Quality quality = measureRun(*run, task->truth).value_or(Quality());
        cell.ap += 100 * quality.averagePrecision / kSeeds;
        cell.f1 += 100 * quality.f1 / kSeeds;
        cell.prior += 100 * run->prior.value / kSeeds;
        cell.rangeHoldsPrior +=
            run->prior.low <= spec.prior && spec.prior <= run->prior.high ? 1 : 0;
        cell.collapsed += run->training.ending == Ending::Finished ? 0 : 1;
    }
    return cell;
}

} // namespace

Result<BenchReport> benchFind(const Job& job)
{
    const std::vector<Column> columns{{u"similarity"_s, u"similarity"_s, {}},
                                      {u"paper"_s, u"distpu"_s, {{"recipe", "paper"}}},
                                      {u"anchored"_s, u"distpu"_s, {}},
                                      {u"anchored_prior_estimated"_s, u"distpu"_s, {}, false}};
    const MethodRegistry methods(pluginFolders());
    FileHashes hashes;
    QString text =
        u"AP / F1 on a pool of 3,000, mean of 5 seeds. * marks a cell with collapsed runs.\n\n"
        "case             prior picks    similarity         paper      anchored"
        "   prior est.   estimate, in range"_s;
    QJsonArray rows;
    for (const auto& [name, spec] : cases()) {
        QJsonObject row{{u"case"_s, name}, {u"prior"_s, spec.prior}, {u"picks"_s, spec.picks}};
        text += QString::asprintf("\n%-16s %4.0f%% %5lld ", qPrintable(name), 100 * spec.prior,
                                  spec.picks);
        for (const Column& column : columns) {
            TRY_ASSIGN(const auto cell, measureCell(spec, column, methods, hashes, job));
            QJsonObject json{
                {u"ap"_s, cell.ap}, {u"f1"_s, cell.f1}, {u"collapsed"_s, cell.collapsed}};
            text += QString::asprintf(" %5.1f / %4.1f%c", cell.ap, cell.f1,
                                      cell.collapsed > 0 ? '*' : ' ');
            if (!column.priorGiven) {
                text += QString::asprintf(" %5.1f%%, %d of %d", cell.prior, cell.rangeHoldsPrior,
                                          kSeeds);
                json[u"prior"_s] = cell.prior / 100;
                json[u"range_holds_prior"_s] = cell.rangeHoldsPrior;
            }
            row[column.key] = json;
        }
        rows << row;
    }
    return BenchReport{text, {{u"seeds"_s, kSeeds}, {u"cases"_s, rows}}};
}

Result<BenchReport> benchFindEncoders(const Job& job)
{
    const QStringList encoders = encodersCompared(Task::Find);
    SceneTable table(
        u"Average precision on the cases of bench find, with nothing else set, over 5 seeds."_s,
        encoders);
    const MethodRegistry methods(pluginFolders());
    FileHashes hashes;
    for (const auto& [name, spec] : cases()) {
        QList<Mean> cells;
        for (const QString& encoder : encoders) {
            TRY_ASSIGN(const Cell cell, measureCell(spec, {{}, u"distpu"_s, {}, false, encoder},
                                                    methods, hashes, job));
            cells.emplaceBack().add(cell.ap / 100);
        }
        table.addRow(u"%1, %2 picks"_s.arg(name).arg(spec.picks), cells);
    }
    return table.report();
}

Result<BenchReport> benchTrain(const Job& job)
{
    TRY_ASSIGN(const auto task,
               drawTask({u"eurosat"_s, {u"River"_s}, 0.1, 10'000, 20, 1000, true}, 0));
    const MethodRegistry methods(pluginFolders());
    FileHashes hashes;
    QString text =
        u"Seconds from cached features to scores, with the prior estimated: 10,000 EuroSAT\n"
        "tiles, 20 River picks, %1 CPU threads, 5 runs.\n\n"
        "method      median  slowest"_s.arg(computeThreads());
    QJsonObject json{{u"images"_s, task.pool.size()}, {u"threads"_s, computeThreads()}};
    for (const QString& method : {u"distpu"_s, u"similarity"_s}) {
        std::vector<double> seconds;
        for (std::uint64_t seed = 0; seed < kSeeds; ++seed) {
            const auto run = learn({task.pool, task.picks, {.method = method, .seed = seed}},
                                   methods, hashes, job);
            if (!run || job.stop.stop_requested()) {
                return run ? stopped() : passOn(run);
            }
            seconds.push_back(run->training.seconds);
        }
        std::ranges::sort(seconds);
        text += QString::asprintf("\n%-10s %7.2f %8.2f", qPrintable(method), seconds[kSeeds / 2],
                                  seconds.back());
        json[method] = QJsonObject{{u"median_seconds"_s, seconds[kSeeds / 2]},
                                   {u"slowest_seconds"_s, seconds.back()}};
    }
    return BenchReport{text, json};
}

} // namespace kindred
