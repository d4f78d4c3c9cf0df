#include "bench/scenes.h"

#include "base/errors.h"
#include "pipeline/runassets.h"
#include "results/measures.h"

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

constexpr int kSeeds = 30;

/// A pool of so many wanted images and so many others, with picks from `picks`.
struct LimitCase {
    QString title;
    SceneClass wanted;
    qsizetype wantedInPool = 0;
    qsizetype othersInPool = 0;
    /// Picks of the wanted class come from the pool if it holds any.
    SceneClass picks = wanted;
};

Result<QList<Mean>> measureLimit(const LimitCase& limit, SceneRunner& runner)
{
    const auto images = sceneImages(limit.wanted.set);
    const auto sources = sceneImages(limit.picks.set);
    if (!images || !sources) {
        return passOn(images ? sources : images);
    }
    QList<Mean> cells(3);
    for (int seed = 0; seed < kSeeds; ++seed) {
        std::mt19937_64 random(seed);
        const Items wanted =
            itemsOf(shuffled(limit.wanted.select(*images), random)).first(limit.wantedInPool);
        const Items others = itemsOf(shuffled(limit.wanted.select(*images, false), random))
                                 .first(limit.othersInPool);
        const Items picks =
            wanted.isEmpty() ? itemsOf(shuffled(limit.picks.select(*sources), random)) : wanted;
        TRY_ASSIGN(const auto run, runner.find(wanted + others, picksAt(picks.first(10))));
        cells[0].count(run.foundNothing());
        for (const ImageIndex i : run.images.indices()) {
            if (!run.images[i].picked) {
                cells[i < wanted.size() ? 1 : 2].count(scoreOf(run.logits[i]) >= run.threshold);
            }
        }
    }
    return cells;
}

/// Whether a saved model predicts each of `paths`, with its guard.
Result<> addPredictions(const Run& run, const SavedModel& model, const Items& items,
                        Mean& predicted)
{
    QList<RunImage> images;
    std::ranges::transform(items, std::back_inserter(images),
                           [](const ItemId item) { return RunImage{item}; });
    return withFeaturesOf(run, images, {}, [&](const Features& features, const FeatureSource&) {
        const auto head = applyModel(model.head, features.matrix(), Device::Cpu);
        return head
            .and_then([&](const Matrix&) {
                return applyModel(model.guard, features.matrix(), Device::Cpu);
            })
            .transform([&](const Matrix& guard) {
                for (std::size_t i = 0; i < guard.values.size(); ++i) {
                    predicted.count(guard.values[i] >= 0 &&
                                    scoreOf(head->values[i]) >= model.threshold);
                }
            });
    });
}

/// A model from 8 picks among 80 satellite tiles, on 50 other wanted tiles and on 50 photographs.
Result<QList<Mean>> measureGuard(SceneRunner& runner)
{
    const SceneClass wanted{u"eurosat"_s, u"Residential"_s};
    const auto tiles = sceneImages(wanted.set);
    const auto photos = sceneImages(u"voc"_s);
    if (!tiles || !photos) {
        return passOn(tiles ? photos : tiles);
    }
    QList<Mean> cells(3);
    for (int seed = 0; seed < kSeeds; ++seed) {
        std::mt19937_64 random(seed);
        const Items like = itemsOf(shuffled(wanted.select(*tiles), random));
        const Items others = itemsOf(shuffled(wanted.select(*tiles, false), random));
        TRY_ASSIGN(const auto run,
                   runner.find(like.first(20) + others.first(60), picksAt(like.first(8))));
        TRY_ASSIGN(const SavedModel& model, savedModelOf(run, {}));
        TRY(addPredictions(run, model, like.last(50), cells[1]));
        TRY(addPredictions(run, model, itemsOf(shuffled(*photos, random)).first(50), cells[2]));
    }
    return cells;
}

} // namespace

Result<BenchReport> benchSceneLimits(const Job& job)
{
    const SceneClass forest{u"eurosat"_s, u"Forest"_s};
    const SceneClass ship{u"cifar10/test"_s, u"ship"_s};
    const SceneClass cat{u"voc"_s, u"cat"_s};
    // No image has the class "none", so "!none" holds them all.
    const auto none = [](const SceneClass& like) { return SceneClass{like.set, u"none"_s}; };
    const auto any = [](const SceneClass& like) { return SceneClass{like.set, u"!none"_s}; };
    SceneRunner runner(job);
    SceneTable table(
        u"Find at its limits, from 10 picks over 30 seeds, in percent: the runs that found nothing, and the wanted and the other images that were predicted."_s,
        {u"nothing_found"_s, u"wanted_predicted"_s, u"others_predicted"_s});
    for (const LimitCase& limit : {LimitCase{u"90% forests"_s, forest, 180, 20},
                                   {u"only forests"_s, forest, 200, 0},
                                   {u"90% ships"_s, ship, 180, 20},
                                   {u"only ships"_s, ship, 200, 0},
                                   {u"only cats"_s, cat, 100, 0},
                                   {u"random picks, voc"_s, none(cat), 0, 1000, any(cat)},
                                   {u"random picks, cifar10"_s, none(ship), 0, 1000, any(ship)},
                                   {u"random picks, eurosat"_s, none(forest), 0, 1000, any(forest)},
                                   {u"cats, in voc without cats"_s, cat, 0, 1000},
                                   {u"ships, in cifar10 without ships"_s, ship, 0, 1000},
                                   {u"forests, in voc"_s, none(cat), 0, 1000, forest},
                                   {u"cats, in eurosat"_s, none(forest), 0, 1000, cat}}) {
        job.report({limit.title});
        TRY_ASSIGN(const auto cells, measureLimit(limit, runner));
        table.addRow(limit.title, cells);
    }
    TRY_ASSIGN(const QList<Mean>& cells, measureGuard(runner));
    table.addRow(u"saved tile model, on photographs"_s, cells);
    return table.report();
}

} // namespace kindred
