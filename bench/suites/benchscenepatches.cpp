#include "base/errors.h"
#include "bench/scenes.h"
#include "results/measures.h"
#include "results/predictions.h"

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

constexpr int kPatchSeeds = 5;
constexpr qsizetype kPatchPicks = 10;
constexpr qsizetype kRejections = 20;

enum PatchColumn : std::uint8_t {
    ApWhole,
    ApAuto,
    ApBoxes,
    ApWholeRejecting,
    ApRejecting,
    PeakInBox,
    PeakWithBoxes,
    PatchColumns
};

struct PatchCase {
    QString title;
    QString set;
    QString classes;
};

/// One draw of picks, and the images that the result is measured on.
struct PatchTrial {
    Items pool;
    Items picks;
    Labels truth;
};

/// At most a tenth of the measured images are wanted. Where a set has sequences, those that gave a
/// pick are not measured, and stay whole in the pool.
PatchTrial drawPatchTrial(const SceneClass& wanted, SceneImages images, int seed)
{
    images.removeIf([&](const SceneImage& image) { return image.difficult.contains(wanted.name); });
    std::mt19937_64 random(seed);
    SceneImages positives = shuffled(wanted.select(images), random);
    SceneImages negatives = wanted.select(images, false);
    PatchTrial trial{{}, itemsOf(positives.first(kPatchPicks)), {}};
    QSet<QString> seen;
    for (const SceneImage& pick : positives.first(kPatchPicks)) {
        seen << pick.camera;
    }
    seen.remove({});
    const auto isSeen = [&](const SceneImage& image) {
        return seen.contains(image.camera) || trial.picks.contains(image.item);
    };
    positives.removeIf(isSeen);
    negatives.removeIf(isSeen);
    const SceneImages measured = negatives + positives.mid(0, negatives.size() / 9);
    images.removeIf(std::not_fn(isSeen));
    trial.pool = itemsOf(measured + images);
    trial.truth = wanted.truth(measured);
    return trial;
}

void countPeaks(const Run& run, const Labels& truth, const QHash<ItemId, QList<Box>>& boxes,
                Mean& hits)
{
    for (const RunImage& image : run.images) {
        if (truth.value(image.item, Label::None) == Label::Positive && boxes.contains(image.item)) {
            const auto [x, y] = image.peak;
            hits.count(std::ranges::any_of(boxes[image.item], [&](const Box& box) {
                return x >= box.left && x <= box.right && y >= box.top && y <= box.bottom;
            }));
        }
    }
}

/// Adds the run's best-ranked negatives.
Marks withRejections(Marks marks, const Run& run, const Labels& truth)
{
    for (const ImageIndex i : ranking(run)) {
        if (const ItemId item = run.images[i].item;
            marks.size() < kPatchPicks + kRejections &&
            truth.value(item, Label::None) == Label::Negative) {
            marks.insert(item, {Label::Negative, Origin::Suggested});
        }
    }
    return marks;
}

Result<> measurePatchTrial(const PatchTrial& trial, const QHash<ItemId, QList<Box>>& boxes,
                           SceneRunner& runner, QList<Mean>& cells)
{
    const auto measured = [&](const Marks& marks, PatchColumn column) -> Result<Run> {
        TRY_ASSIGN(Run run, runner.find(trial.pool, marks));
        cells[column].add(measureRun(run, trial.truth).value_or(Quality()).averagePrecision);
        return run;
    };
    Marks marks = picksAt(trial.picks);
    runner.setDetail(Detail::Whole);
    TRY_ASSIGN(const Run whole, measured(marks, ApWhole));
    TRY(measured(withRejections(marks, whole, trial.truth), ApWholeRejecting));
    runner.setDetail(Detail::Auto);
    TRY_ASSIGN(const Run plain, measured(marks, ApAuto));
    countPeaks(plain, trial.truth, boxes, cells[PeakInBox]);
    TRY(measured(withRejections(marks, plain, trial.truth), ApRejecting));
    for (const auto& [item, mark] : marks.asKeyValueRange()) {
        mark.boxes = boxes.value(item);
    }
    TRY_ASSIGN(const Run boxed, measured(marks, ApBoxes));
    countPeaks(boxed, trial.truth, boxes, cells[PeakWithBoxes]);
    return {};
}

Result<BenchReport> benchPatchCases(const std::vector<PatchCase>& cases, const Job& job)
{
    SceneRunner runner(job);
    SceneTable table(
        u"Find from 10 random picks, over 5 seeds: average precision with --detail whole, with nothing set, with the picks' boxes, and both ways with the 20 best-ranked negatives rejected and no longer measured. Then how often a wanted image's peak lies in a true box."_s,
        {u"whole"_s, u"auto"_s, u"boxes"_s, u"whole_rejecting"_s, u"rejecting"_s, u"peak"_s,
         u"peak_with_boxes"_s});
    for (const auto& [title, set, classes] : cases) {
        TRY_ASSIGN(const SceneImages images, sceneImages(set));
        QList<Mean> means(PatchColumns);
        for (const QString& name : classes.split(u' ')) {
            const SceneClass wanted{set, name};
            job.report({wanted.title()});
            TRY_ASSIGN(const auto boxes, sceneBoxes(set, name));
            QList<Mean> cells(PatchColumns);
            for (int seed = 0; seed < kPatchSeeds; ++seed) {
                TRY(measurePatchTrial(drawPatchTrial(wanted, images, seed), boxes, runner, cells));
            }
            table.addRow(wanted.title(), cells);
            for (auto&& [mean, cell] : std::views::zip(means, cells)) {
                mean.add(cell.percent() / 100);
            }
        }
        if (!title.isEmpty()) {
            table.addRow(title, means);
        }
    }
    return table.report();
}

std::vector<PatchCase> reportedCases()
{
    return {{u"voc, mean of these"_s, u"voc"_s,
             u"bottle pottedplant tvmonitor chair bicycle dog bird car"_s},
            {u"tiles, mean of these"_s, u"tiles"_s, u"Blowhole Crack Break"_s},
            {{}, u"missouri"_s, u"!empty"_s}};
}

Result<Mean> meanPrecision(const PatchCase& ofSet, SceneRunner& runner, const Job& job)
{
    TRY_ASSIGN(const SceneImages images, sceneImages(ofSet.set));
    Mean precision;
    for (const QString& name : ofSet.classes.split(u' ')) {
        const SceneClass wanted{ofSet.set, name};
        job.report({wanted.title()});
        for (int seed = 0; seed < kPatchSeeds; ++seed) {
            const PatchTrial trial = drawPatchTrial(wanted, images, seed);
            TRY_ASSIGN(const Run run, runner.find(trial.pool, picksAt(trial.picks)));
            precision.add(measureRun(run, trial.truth).value_or(Quality()).averagePrecision);
        }
    }
    return precision;
}

} // namespace

Result<BenchReport> benchScenePatches(const Job& job)
{
    return benchPatchCases(reportedCases(), job);
}

Result<BenchReport> benchSceneEncoders(const Job& job)
{
    const QStringList encoders = encodersCompared(Task::Find);
    SceneRunner runner(job);
    SceneTable table(u"Average precision on the cases of scenes-patches, with nothing else set."_s,
                     encoders);
    for (const PatchCase& ofSet : reportedCases()) {
        QList<Mean> cells;
        for (const QString& encoder : encoders) {
            runner.setEncoder(encoder);
            TRY_ASSIGN(cells.emplaceBack(), meanPrecision(ofSet, runner, job));
        }
        table.addRow(ofSet.set, cells);
    }
    return table.report();
}

Result<BenchReport> benchSceneTuning(const Job& job)
{
    return benchPatchCases(
        {{u"voc, mean of these"_s, u"voc"_s, u"boat bus cow diningtable sheep sofa"_s},
         {{}, u"tiles"_s, u"Uneven"_s},
         {{}, u"kolektor"_s, u"crack"_s},
         {{}, u"bottle"_s, u"contamination"_s}},
        job);
}

} // namespace kindred
