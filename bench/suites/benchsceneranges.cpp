#include "bench/scenes.h"

#include "base/errors.h"
#include "results/measures.h"

#include <numeric>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

constexpr int kSeeds = 10;
constexpr qsizetype kPicks = 10;

enum class Picking : std::uint8_t { Random, OneCamera, OneLook };
enum Column : std::uint8_t {
    PriorGiven,
    PriorHolds,
    PriorWidth,
    AucGiven,
    AucHolds,
    AucWidth,
    Columns
};

/// `wanted` is in a random order. Its first image sets the camera, or the look.
Items pick(SceneImages wanted, Picking picking, const Catalog& catalog)
{
    const SceneImage first = wanted.first();
    if (picking == Picking::OneCamera) {
        wanted.removeIf([&](const SceneImage& image) { return image.camera != first.camera; });
    } else if (picking == Picking::OneLook) {
        const auto pointOf = [&](const SceneImage& image) {
            return catalog.index->points.floatRow(catalog.rowOf.value(image.item));
        };
        const auto look = pointOf(first);
        std::ranges::stable_sort(wanted, std::greater(), [&](const SceneImage& image) {
            return std::inner_product(look.begin(), look.end(), pointOf(image).begin(), 0.0);
        });
    }
    return itemsOf(wanted).mid(0, kPicks);
}

void addRun(const Run& run, const Labels& truth, QList<Mean>& cells)
{
    const bool givesPrior = run.prior.source != Prior::Source::Assumed && !run.foundNothing();
    cells[PriorGiven].count(givesPrior);
    if (givesPrior) {
        const double share = static_cast<double>(std::ranges::count(truth, Label::Positive)) /
                             static_cast<double>(truth.size());
        cells[PriorHolds].count(run.prior.low <= share && share <= run.prior.high);
        cells[PriorWidth].add(run.prior.high - run.prior.low);
    }
    const auto band = estimatedRoc(run);
    const auto quality = measureRun(run, truth);
    cells[AucGiven].count(band.has_value());
    if (band && quality) {
        // The range is shown rounded outwards to whole points.
        const double low = std::floor(100 * band->aucLow) / 100;
        const double high = std::ceil(100 * band->aucHigh) / 100;
        cells[AucHolds].count(low <= quality->roc.auc && quality->roc.auc <= high);
        cells[AucWidth].add(high - low);
    }
}

/// Hands `take` a run for each seed.
Result<> runSeeds(const SceneClass& wanted, const SceneImages& images, Picking picking,
                  SceneRunner& runner, const std::function<void(const Run&)>& take)
{
    const Items pool = itemsOf(images);
    for (int seed = 0; seed < kSeeds; ++seed) {
        std::mt19937_64 random(seed);
        TRY_ASSIGN(const auto& catalog, runner.catalogOf(pool));
        TRY_ASSIGN(const auto run,
                   runner.find(pool, picksAt(pick(shuffled(wanted.select(images), random), picking,
                                                  *catalog))));
        take(run);
    }
    return {};
}

} // namespace

Result<BenchReport> benchSceneRanges(const Job& job)
{
    std::vector<SceneClass> classes{{u"missouri"_s, u"!empty"_s}, {u"missouri"_s, u"Ocelot"_s},
                                    {u"missouri"_s, u"Agouti"_s}, {u"tundra"_s, u"!empty"_s},
                                    {u"bottle"_s, u"!good"_s},    {u"kolektor"_s, u"crack"_s},
                                    {u"tiles"_s, u"!Free"_s},     {u"tiles"_s, u"Blowhole"_s}};
    for (const QString& name :
         u"bottle pottedplant tvmonitor chair bicycle dog bird car"_s.split(u' ')) {
        classes.push_back({u"voc"_s, name});
    }
    SceneRunner runner(job);
    SceneTable table(
        u"The ranges of the prior and of the estimated AUC, from 10 picks over 10 seeds, in percent: how often one is given, how often it then holds the truth, and its mean width."_s,
        {u"prior_given"_s, u"prior_holds"_s, u"prior_width"_s, u"auc_given"_s, u"auc_holds"_s,
         u"auc_width"_s});
    QList<Mean> ofAll(Columns);
    for (const Picking picking : {Picking::Random, Picking::OneCamera, Picking::OneLook}) {
        const QString how = QStringList{u"at random"_s, u"one camera"_s, u"one look"_s}.at(
            std::to_underlying(picking));
        QList<Mean> ofPicking(Columns);
        for (const SceneClass& wanted : classes) {
            job.report({wanted.title() + u", "_s + how});
            const auto images = sceneImages(wanted.set);
            if (images && picking == Picking::OneCamera && images->first().camera.isEmpty()) {
                continue;
            }
            QList<Mean> cells(Columns);
            TRY(images.and_then([&](const SceneImages& all) {
                return runSeeds(wanted, all, picking, runner,
                                [&, truth = wanted.truth(all)](const Run& run) {
                                    for (QList<Mean>* means : {&cells, &ofPicking, &ofAll}) {
                                        addRun(run, truth, *means);
                                    }
                                });
            }));
            table.addRow(wanted.title() + u", "_s + how, cells);
        }
        table.addRow(u"all, "_s + how, ofPicking);
    }
    table.addRow(u"all"_s, ofAll);
    return table.report();
}

} // namespace kindred
