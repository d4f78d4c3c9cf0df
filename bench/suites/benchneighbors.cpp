#include "bench/benchmarks.h"

#include "base/errors.h"
#include "bench/driving.h"
#include "bench/imagesets.h"
#include "compute/metrics/metrics.h"
#include "compute/training/train.h"
#include "dataset/filehashes.h"
#include "dataset/scanner.h"
#include "features/encoderchoice.h"
#include "methods/methodregistry.h"
#include "pipeline/embed.h"
#include "platform/locations.h"

#include <random>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

constexpr int kSeeds = 3;
constexpr qsizetype kPicks = 10;

struct Case {
    QString name;
    Task task;
    QString method;
    Settings options;
    /// Part of the path of an image that is wanted, or shifted, and their share of the pool.
    QString positive;
    double share;
    qsizetype size;
};

QList<Case> cases()
{
    const QString fake = u"/cifake/"_s;
    return {
        {u"Drift 10%"_s, Task::Drift, u"spuna"_s, {}, fake, 0.1, 2500},
        {u"Drift 10%"_s, Task::Drift, u"spuna"_s, {}, fake, 0.1, 5000},
        {u"Drift 10%"_s, Task::Drift, u"spuna"_s, {}, fake, 0.1, 10'000},
        {u"Drift 10%"_s, Task::Drift, u"spuna"_s, {}, fake, 0.1, 20'000},
        {u"Drift 2%"_s, Task::Drift, u"spuna"_s, {}, fake, 0.02, 20'000},
        {u"Drift 10%, paper"_s, Task::Drift, u"spuna"_s, {{"recipe", "paper"}}, fake, 0.1, 20'000},
        {u"cat 10%"_s, Task::Find, u"distpu"_s, {}, u"/cat/"_s, 0.1, 5000},
        {u"cat 10%"_s, Task::Find, u"distpu"_s, {}, u"/cat/"_s, 0.1, 10'000},
        {u"cat 10%"_s, Task::Find, u"distpu"_s, {}, u"/cat/"_s, 0.1, 20'000},
        {u"deer 1%"_s, Task::Find, u"distpu"_s, {}, u"/deer/"_s, 0.01, 20'000},
        {u"cat 10%, S-PUNA"_s, Task::Find, u"spuna"_s, {}, u"/cat/"_s, 0.1, 20'000}};
}

/// CIFAR-10's test images and every fourth of the others, and for Drift every fourth of CIFAKE.
Result<EmbedOutcome> imagesFor(Task task, const Job& job)
{
    Items items;
    const auto add = [&](const QString& set, const QString& folder, int every) -> Result<> {
        TRY_ASSIGN(const QString root, imageSet(set));
        TRY_ASSIGN(const Scan scan, scanFolder(root + folder, job, {}, {0, every}));
        items << scan.images;
        return {};
    };
    TRY(add(u"cifar10"_s, u"/test"_s, 1));
    TRY(add(u"cifar10"_s, u"/train"_s, 4));
    if (task == Task::Drift) {
        TRY(add(u"cifake"_s, {}, 4));
    }
    FileHashes hashes;
    return embedPool(items, {encoderNames()[task == Task::Find ? 0 : 1]}, hashes, job)
        .and_then(EmbedOutcome::of);
}

struct Drawn {
    TrainingInput input;
    std::vector<Label> truth;
};

Drawn draw(const Case& spec, const EmbedOutcome& images, int seed)
{
    std::vector<std::int64_t> rows(images.items.size());
    std::ranges::iota(rows, 0);
    std::mt19937 random(seed);
    std::ranges::shuffle(rows, random);
    const auto isPositive = [&](std::int64_t row) {
        return images.items[row].path().contains(spec.positive);
    };
    const bool find = spec.task == Task::Find;
    const auto positives = std::llround(spec.share * static_cast<double>(spec.size));
    // What is still wanted of the others and of the positives.
    std::array<qsizetype, 2> wanted{spec.size - positives, positives};
    std::vector<std::int64_t> examples;
    std::vector<std::int64_t> pool;
    for (const std::int64_t row : rows) {
        if (isPositive(row) == find && std::ssize(examples) < (find ? kPicks : spec.size / 10)) {
            examples.push_back(row);
        } else if (wanted.at(isPositive(row) ? 1 : 0)-- > 0) {
            pool.push_back(row);
        }
    }
    std::ranges::shuffle(pool, random);
    Drawn drawn{{.pool = images.features.chosen(pool),
                 .positives = images.features.chosen(examples),
                 .parts = find ? 2 : 1,
                 .seed = static_cast<std::uint64_t>(seed),
                 .task = spec.task},
                {}};
    for (const std::int64_t row : pool) {
        drawn.truth.push_back(isPositive(row) ? Label::Positive : Label::Negative);
    }
    return drawn;
}

/// Means over the seeds.
Result<QJsonObject> tryOut(const Case& spec, const Method& method, const EmbedOutcome& images,
                           Search search, bool sampled, const Job& job)
{
    double auroc = 0;
    double precision = 0;
    double seconds = 0;
    for (int seed = 0; seed < kSeeds; ++seed) {
        auto [input, truth] = draw(spec, images, seed);
        input.search = search;
        input.mostLearned = sampled ? input.pool.rows() / 4 : kMaxLearned;
        const auto start = Clock::now();
        const auto trained =
            train(method, *Options::parse(method.info().options, spec.options), input, job.stop);
        if (!trained || job.stop.stop_requested()) {
            return trained ? stopped() : passOn(trained);
        }
        seconds += since(start) / 1000 / kSeeds;
        const Quality quality = *measure(trained->step.logits, truth, 0.5);
        auroc += 100 * quality.roc.auc / kSeeds;
        precision += 100 * quality.averagePrecision / kSeeds;
    }
    return QJsonObject{{u"auroc"_s, auroc}, {u"ap"_s, precision}, {u"seconds"_s, seconds}};
}

} // namespace

Result<BenchReport> benchNeighbors(const Job& job)
{
    const MethodRegistry methods(pluginFolders());
    const std::array images{imagesFor(Task::Drift, job), imagesFor(Task::Find, job)};
    QString text =
        u"AUROC, AP and seconds on real features: CIFAKE among CIFAR-10 against a reference a "
        u"tenth the\n"
        "size, and a class of CIFAR-10 from %1 picks. Means of %2 seeds, on %3 CPU threads.\n\n"
        "case                pool   exact search        approximate         learned from a quarter"_s
            .arg(kPicks)
            .arg(kSeeds)
            .arg(computeThreads());
    QJsonArray rows;
    for (const Case& spec : cases()) {
        job.report({u"Comparing searches"_s, rows.size(), cases().size()});
        text += QString::asprintf("\n%-17s %6lld", qPrintable(spec.name), spec.size);
        QJsonObject row{{u"case"_s, spec.name}, {u"pool"_s, spec.size}};
        for (const QString& way : {u"exact"_s, u"approximate"_s, u"sampled"_s}) {
            TRY_ASSIGN(const EmbedOutcome& set, images.at(std::to_underlying(spec.task)));
            TRY_ASSIGN(const auto& method, methods.find(spec.method));
            TRY_ASSIGN(const auto cell,
                       tryOut(spec, *method, set,
                              way == "exact"_L1 ? Search::Exact : Search::Approximate,
                              way == "sampled"_L1, job));
            text +=
                QString::asprintf("   %5.2f %5.1f %5.1f", cell.value(u"auroc").toDouble(),
                                  cell.value(u"ap").toDouble(), cell.value(u"seconds").toDouble());
            row[way] = cell;
        }
        rows << row;
    }
    return BenchReport{text, {{u"threads"_s, computeThreads()}, {u"cases"_s, rows}}};
}

} // namespace kindred
