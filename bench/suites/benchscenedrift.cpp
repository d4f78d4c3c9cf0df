#include "bench/scenes.h"

#include "base/errors.h"
#include "compute/drift/traits.h"
#include "dataset/decoding/decoder.h"
#include "results/measures.h"
#include "results/predictions.h"

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

struct PartsCase {
    SceneClass bad;
    qsizetype reference = 0;
    qsizetype badInPool = 0;
    qsizetype pool = 0;
    /// So many of the pool's bad parts are marked as shifted, and left out of the figures.
    qsizetype marked = 0;

    QString title() const
    {
        return u"%1 %2, %3 of %4%5"_s.arg(bad.set).arg(reference).arg(badInPool).arg(pool).arg(
            marked > 0 ? u", %1 marked"_s.arg(marked) : QString());
    }
};

Result<QList<Mean>> measureParts(const PartsCase& parts, const SceneImages& images,
                                 SceneRunner& runner, const Job& job)
{
    constexpr int kDraws = 50;
    Mean badFlagged;
    Mean goodFlagged;
    Mean alarms;
    Mean tooFew;
    const Labels truth = parts.bad.truth(images);
    for (int draw = 0; draw < kDraws; ++draw) {
        job.report({parts.title(), draw, kDraws});
        std::mt19937_64 random(draw);
        const Items good = itemsOf(shuffled(parts.bad.select(images, false), random));
        const Items bad =
            itemsOf(shuffled(parts.bad.select(images), random)).first(parts.badInPool);
        const Marks marks = picksAt(bad.first(parts.marked));
        TRY_ASSIGN(const auto run,
                   runner.drift(bad + good.sliced(parts.reference, parts.pool - parts.badInPool),
                                good.first(parts.reference), marks));
        for (const ImageIndex i : run.images.indices()) {
            if (const ItemId item = run.images[i].item; !marks.contains(item)) {
                (truth[item] == Label::Positive ? badFlagged : goodFlagged)
                    .count(isPredicted(run, i, {}));
            }
        }
        alarms.count(run.driftResult().verdict.drift());
        tooFew.count(run.driftResult().verdict.answer == Verdict::Answer::TooFew);
    }
    return QList{badFlagged, goodFlagged, alarms, tooFew};
}

/// The pool and the reference.
using Split = std::pair<Items, Items>;

Split splitBy(const SceneImages& images, const std::function<bool(const SceneImage&)>& inPool)
{
    Split split;
    for (const SceneImage& image : images) {
        (inPool(image) ? split.first : split.second) << image.item;
    }
    return split;
}

QStringList valuesOf(const SceneImages& images, QString SceneImage::* field)
{
    QStringList values;
    std::ranges::transform(images, std::back_inserter(values), field);
    values.removeDuplicates();
    return values;
}

/// Each deals a random half of the days, or of the cameras, to the pool.
QList<Split> cleanHalves(const SceneImages& images, QString SceneImage::* unit)
{
    constexpr int kSplits = 200;
    QStringList units = valuesOf(images, unit);
    QList<Split> splits;
    for (int seed = 0; seed < kSplits; ++seed) {
        std::ranges::shuffle(units, std::mt19937_64(seed));
        splits << splitBy(images, [&](const SceneImage& image) {
            return units.indexOf(image.*unit) < units.size() / 2;
        });
    }
    return splits;
}

QList<Split> eachCameraAgainstTheRest(const SceneImages& images)
{
    QList<Split> splits;
    for (const QString& camera : valuesOf(images, &SceneImage::camera)) {
        splits << splitBy(images, [&](const SceneImage& image) { return image.camera == camera; });
    }
    return splits;
}

/// Both ways round. These cameras film the night in infrared, which has no color.
QList<Split> nightAgainstDay(const SceneImages& images)
{
    const auto [night, day] = splitBy(images, [](const SceneImage& image) {
        const auto pixels = readImageFile(image.item.path()).and_then([](const ImageFile& file) {
            return decodeImage(file.bytes, 64, Shrink::KeepShape, {});
        });
        return pixels && measureTraits(*pixels).values[Traits::Color] < 0.01;
    });
    return {{night, day}, {day, night}};
}

} // namespace

Result<BenchReport> benchSceneFlags(const Job& job)
{
    const SceneClass bottle{u"bottle"_s, u"!good"_s};
    const SceneClass kolektor{u"kolektor"_s, u"crack"_s};
    // This set has 499 good tiles, so a pool with 170 of them leaves 329 for the reference.
    const SceneClass tiles{u"tiles"_s, u"!Free"_s};
    SceneRunner runner(job);
    SceneTable table(
        u"Drift with nothing set, in percent over 50 draws. A case is the set, the reference's size, and the bad parts of the pool."_s,
        {u"bad_flagged"_s, u"good_flagged"_s, u"alarms"_s, u"too_few"_s});
    for (const PartsCase& parts : {PartsCase{bottle, 110, 12, 67},
                                   {bottle, 110, 2, 5},
                                   {bottle, 110, 1, 1},
                                   {bottle, 110, 0, 67},
                                   {kolektor, 180, 20, 130},
                                   {kolektor, 180, 20, 130, 10},
                                   {kolektor, 180, 0, 130},
                                   {tiles, 329, 40, 210},
                                   {tiles, 329, 0, 170}}) {
        TRY_ASSIGN(const SceneImages& images, sceneImages(parts.bad.set));
        TRY_ASSIGN(const auto cells, measureParts(parts, images, runner, job));
        table.addRow(parts.title(), cells);
    }
    return table.report();
}

Result<BenchReport> benchSceneGroups(const Job& job)
{
    const auto tundra = sceneImages(u"tundra"_s);
    const auto missouri = sceneImages(u"missouri"_s);
    if (!tundra || !missouri) {
        return passOn(tundra ? missouri : tundra);
    }
    SceneRunner runner(job);
    SceneTable table(
        u"Drift on camera traps with nothing set, in percent. The halves are 200 random ones, in which nothing has drifted."_s,
        {u"alarms"_s, u"too_few"_s, u"flagged"_s});
    for (const auto& [title, splits] :
         {std::pair{u"tundra, halves by day"_s, cleanHalves(*tundra, &SceneImage::day)},
          {u"missouri, halves by sequence"_s, cleanHalves(*missouri, &SceneImage::camera)},
          {u"tundra, another camera"_s, eachCameraAgainstTheRest(*tundra)},
          {u"missouri, night against day"_s, nightAgainstDay(*missouri)}}) {
        QList<Mean> cells(3);
        for (qsizetype i = 0; i < splits.size(); ++i) {
            job.report({title, i, splits.size()});
            TRY_ASSIGN(const auto run, runner.drift(splits[i].first, splits[i].second));
            cells[0].count(run.driftResult().verdict.drift());
            cells[1].count(run.driftResult().verdict.answer == Verdict::Answer::TooFew);
            cells[2].add(positiveRate(run.logits, run.threshold));
        }
        table.addRow(title, cells);
    }
    return table.report();
}

} // namespace kindred
