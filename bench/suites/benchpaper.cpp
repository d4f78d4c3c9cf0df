#include "bench/suites/benchpaper.h"

#include "base/errors.h"
#include "base/words.h"
#include "bench/paperplots.h"

#include <format>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

constexpr int kSeeds = 5;

/// As in the paper, a network learns from every labeled image.
RunSettings onPixels(const std::string& network, Settings options = {}, Settings encoder = {})
{
    options["holdout"] = "0";
    encoder["network"] = network;
    return {.options = options, .encoder = {kNoEncoder, encoder}};
}

RunSettings onFeatures(const Settings& options = {}, const QString& encoder = u"dinov2-small"_s,
                       Detail detail = Detail::Whole)
{
    return {.options = options, .encoder = {.name = encoder, .detail = detail}};
}

/// Dist-PU's options for hundreds of examples: more steps, and more weight on mixup.
Settings longerWithMixup()
{
    return {{"steps", "600"}, {"nu", "15"}, {"alpha", "8"}, {"mu", "0.2"}, {"neighbors", "1"}};
}

/// Dist-PU and its ten rivals, by the paper's names.
QList<Entrant> allMethods(RunSettings settings)
{
    QList<Entrant> entrants;
    for (const auto& [name, method] : {std::pair{"Dist-PU", "distpu"},
                                       {"naive", "naive"},
                                       {"uPU", "upu"},
                                       {"nnPU", "nnpu"},
                                       {"RP", "rankpruning"},
                                       {"PUSB", "pusb"},
                                       {"PUbN", "pubn"},
                                       {"Self-PU", "selfpu"},
                                       {"aPU", "apu"},
                                       {"VPU", "vpu"},
                                       {"ImbPU", "imbpu"}}) {
        settings.method = QString::fromLatin1(method);
        entrants << Entrant{QString::fromLatin1(name), settings};
    }
    return entrants;
}

struct Table {
    PaperSpec spec;
    QList<Entrant> entrants;
    QString about;
    int seeds = kSeeds;
    /// As in `runTrials`.
    bool alone = false;
};

/// Bends the table to the options, and fills in its trials.
Result<BenchReport> fill(Table& table, const PaperOptions& options, const Job& job)
{
    if (!options.method.isEmpty()) {
        table.entrants.removeIf(
            [&](const Entrant& entrant) { return entrant.settings.method != options.method; });
        if (table.entrants.isEmpty()) {
            return misuse("This benchmark does not run the method \"%1\".", options.method);
        }
    }
    for (Entrant& entrant : table.entrants) {
        for (const auto& [name, value] : options.settings) {
            entrant.settings.options[name] = value;
        }
    }
    const int seeds = options.seeds.value_or(table.seeds);
    const PaperSpec spec = options.validate ? forValidation(table.spec) : table.spec;
    TRY(runTrials(spec, table.entrants, seeds, table.alone, job));
    return paperTable(
        u"%1, with %2 labelled. %3\nThe last epoch on %4, %5, on the %6%7."_s.arg(
            spec.name, countText(spec.labeled), table.about,
            options.validate ? u"a sixth of the training images"_s : u"the test images"_s,
            countText(seeds, u"seed"_s),
            QString::fromStdString(describeDevice(*chooseDevice("auto"))),
            table.alone ? QString() : u", with a trial on each thread"_s),
        spec.name, table.entrants);
}

Result<BenchReport> run(Table table, const PaperOptions& options, const Job& job)
{
    return fill(table, options, job);
}

Result<BenchReport> runEach(const QList<Table>& tables, const PaperOptions& options, const Job& job)
{
    QList<std::pair<QString, BenchReport>> parts;
    for (const Table& table : tables) {
        TRY_ASSIGN(const auto part, run(table, options, job));
        parts.emplaceBack(u"%1, %2"_s.arg(table.spec.name).arg(table.spec.labeled), part);
    }
    return joinReports(parts);
}

/// The first entrant is the one that validates best, and no other is measured on the test images.
Result<BenchReport> runBest(Table table, const PaperOptions& options, const Job& job)
{
    if (!options.validate) {
        table.entrants.resize(1);
        table.entrants.first().publishedAs = table.spec.name + u",Dist-PU"_s;
    }
    return fill(table, options, job);
}

Table distPuAlone(const PaperSpec& spec, const RunSettings& settings, const QString& about,
                  int seeds)
{
    return {spec, {{u"Dist-PU"_s, settings}}, about, seeds, true};
}

} // namespace

Result<BenchReport> benchFashion(const PaperOptions& options, const Job& job)
{
    return run({fashionSpec(), allMethods(onPixels("mlp")), u"Every method trains the mlp."_s},
               options, job);
}

Result<BenchReport> benchFashionBest(const PaperOptions& options, const Job& job)
{
    QList<Entrant> entrants;
    for (const QString& encoder : {u"dinov2-small+siglip2-base"_s, u"siglip2-base"_s}) {
        entrants << Entrant{encoder, onFeatures({}, encoder)};
    }
    entrants << Entrant{u"default"_s, onFeatures()}
             << Entrant{u"longer"_s, onFeatures(longerWithMixup())}
             << Entrant{u"recipe=paper"_s, onFeatures({{"recipe", "paper"}})};
    return runBest({subsetOf(fashionSpec(), 0.2, 500), entrants,
                    u"Dist-PU on features, from 12,000 of the 60,000 training images."_s},
                   options, job);
}

Result<BenchReport> benchAlzheimerBest(const PaperOptions& options, const Job& job)
{
    // Slices with near numbers are alike, so those that validate must be a run of numbers.
    PaperSpec spec = alzheimerSpec();
    spec.train.byNumber = true;
    const Settings longer = longerWithMixup();
    QList<Entrant> entrants;
    for (const QString& encoder :
         {u"dinov2-small+vit-b16-block6"_s, u"dinov2-small+dinov2-base"_s,
          u"dinov2-small+siglip2-base"_s, u"vit-b16-block6"_s, u"dinov2-base"_s}) {
        entrants << Entrant{u"longer, "_s + encoder, onFeatures(longer, encoder)};
    }
    entrants << Entrant{u"longer"_s, onFeatures(longer)}
             << Entrant{u"longer, patches"_s,
                        onFeatures(longer, u"dinov2-small"_s, Detail::Patches)}
             << Entrant{u"default"_s, onFeatures()};
    return runBest({spec, entrants, u"Dist-PU on features."_s}, options, job);
}

Result<BenchReport> benchRates(const PaperOptions& options, const Job& job)
{
    // The usual schedule is too short and noisy for a network to learn its positives by heart.
    Table table{subsetOf(fashionSpec(), 0.1, 500),
                allMethods(onPixels("mlp", {{"epochs", "30"}, {"noise", "0"}})),
                u"The mlp on 6,000 images, for 30 epochs with no noise."_s, 1};
    TRY_ASSIGN(const BenchReport& report, fill(table, options, job));
    return writeRatePlot(options.plots, table.entrants).transform([&] { return report; });
}

Result<BenchReport> benchFashionTime(const PaperOptions& options, const Job& job)
{
    RunSettings settings = onPixels("mlp");
    settings.options.clear();
    return run(distPuAlone(fashionSpec(), settings,
                           u"The mlp with no option set, so 50 of them are kept out."_s, kSeeds),
               options, job);
}

Result<BenchReport> benchAblation(const PaperOptions& options, const Job& job)
{
    Table table{fashionSpec(), {}, u"The mlp. The published figures are for CIFAR-10."_s, 3};
    for (const QString& name : u"none alignment entropy mixup alignment+entropy alignment+mixup "
                               "entropy+mixup alignment+entropy+mixup"_s.split(u' ')) {
        Settings without;
        if (!name.contains("alignment"_L1)) {
            without["alignment"] = "no";
        }
        if (!name.contains("entropy"_L1)) {
            without["mu"] = without["gamma"] = "0";
        }
        if (!name.contains("mixup"_L1)) {
            without["nu"] = without["gamma"] = "0";
        }
        table.entrants << Entrant{name, onPixels("mlp", without), u"CIFAR-10,ablation: "_s + name};
    }
    return run(table, options, job);
}

Result<BenchReport> benchSweeps(const PaperOptions& options, const Job& job)
{
    const QList<Sweep> sweeps{{u"mu"_s, {0, 0.02, 0.1, 0.5, 1}},
                              {u"nu"_s, {0, 1, 3, 10}},
                              {u"gamma"_s, {0, 0.1, 0.3, 1}},
                              {u"alpha"_s, {0.1, 1, 4, 10}}};
    Table table{fashionSpec(), {}, u"Dist-PU on the mlp, with one option changed at a time."_s, 2};
    for (const auto& [option, values] : sweeps) {
        for (const double value : values) {
            table.entrants << Entrant{
                u"%1=%2"_s.arg(option).arg(value),
                onPixels("mlp", {{option.toStdString(), std::format("{}", value)}})};
        }
    }
    TRY_ASSIGN(const BenchReport& report, fill(table, options, job));
    return writeSweepPlots(options.plots, sweeps, table.entrants).transform([&] { return report; });
}

Result<BenchReport> benchCifar(const PaperOptions& options, const Job& job)
{
    return run({subsetOf(cifarSpec(), 0.2, 1000), allMethods({}),
                u"Heads on dinov2-small, from 10,000 of the 50,000 training images."_s},
               options, job);
}

Result<BenchReport> benchAlzheimer(const PaperOptions& options, const Job& job)
{
    return run({alzheimerSpec(), allMethods(onFeatures()), u"Heads on dinov2-small."_s}, options,
               job);
}

Result<BenchReport> benchShortCnn(const PaperOptions& options, const Job& job)
{
    return run(distPuAlone(subsetOf(cifarSpec(), 0.1, 1000),
                           onPixels("cnn", {{"warmup", "3"}, {"epochs", "1"}, {"batch", "64"}}),
                           u"The cnn on 5,000 images, for 3 + 1 epochs in batches of 64."_s, 1),
               options, job);
}

Result<BenchReport> benchShortResnet(const PaperOptions& options, const Job& job)
{
    const auto on = [](const PaperSpec& spec, const char* side, const QString& images) {
        return distPuAlone(spec,
                           onPixels("resnet50", {{"warmup", "5"}, {"epochs", "1"}, {"batch", "32"}},
                                    {{"size", side}}),
                           u"resnet50 on %1, for 5 + 1 epochs in batches of 32."_s.arg(images), 1);
    };
    return runEach({on(subsetOf(cifarSpec(), 0.04, 400), "32", u"2,000 images of 32 px"_s),
                    on(subsetOf(alzheimerSpec(), 0.25, 320), "64", u"1,280 images of 64 px"_s)},
                   options, job);
}

Result<BenchReport> benchFullCnn(const PaperOptions& options, const Job& job)
{
    return run(distPuAlone(cifarSpec(), onPixels("cnn", {{"recipe", "paper"}}),
                           u"The cnn's full schedule."_s, kSeeds),
               options, job);
}

Result<BenchReport> benchFullResnet(const PaperOptions& options, const Job& job)
{
    return run(distPuAlone(alzheimerSpec(), onPixels("resnet50", {{"recipe", "paper"}}),
                           u"resnet50's full schedule."_s, kSeeds),
               options, job);
}

Result<BenchReport> benchTune(const PaperOptions& options, const Job& job)
{
    const auto highway = [](qsizetype labeled) {
        return PaperSpec{u"EuroSAT highway"_s,
                         {u"eurosat"_s, 0, 0.15},
                         {u"eurosat"_s, 0.9, 1},
                         {u"Highway"_s},
                         labeled};
    };
    const QList<Entrant> entrants{
        {u"frozen"_s, onFeatures()},
        {u"last block tuned"_s,
         {.options = {{"holdout", "0"}}, .encoder = {.settings = {{"tune", "1"}}}}}};
    const auto on = [&](const PaperSpec& spec) {
        return Table{spec, entrants, u"Dist-PU on dinov2-small, with a pool of 1,500."_s, 2};
    };
    return runEach({on(highway(10)), on(highway(100)), on(subsetOf(alzheimerSpec(), 0.3, 400))},
                   options, job);
}

} // namespace kindred
