#include "base/errors.h"
#include "bench/peer.h"
#include "bench/scenes.h"
#include "bench/strips.h"
#include "pipeline/embeddingcost.h"
#include "results/measures.h"

#include <QElapsedTimer>
#include <QTemporaryDir>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

constexpr int kDefectSeeds = 3;
constexpr qsizetype kDefectReference = 100;
/// The pool has at most so many sound images, and as many with a defect.
constexpr qsizetype kDefectPool = 100;

struct DetailChoice {
    Detail detail = Detail::Auto;
    std::string tiles = "auto";
    QString encoder{};
};

struct DefectSplit {
    Items reference;
    SceneImages pool;
};

QList<SceneClass> defectClasses()
{
    return {{u"bottle"_s, u"!good"_s}, {u"kolektor"_s, u"crack"_s}, {u"tiles"_s, u"!Free"_s}};
}

DefectSplit drawDefectSplit(const SceneClass& defect, const SceneImages& images,
                            qsizetype referenceSize, int seed)
{
    std::mt19937_64 random(seed);
    const SceneImages sound = shuffled(defect.select(images, false), random);
    return {itemsOf(sound.first(referenceSize)),
            sound.mid(referenceSize, kDefectPool) +
                shuffled(defect.select(images), random).mid(0, kDefectPool)};
}

double areaOf(const Run& run, const Labels& truth)
{
    return measureRun(run, truth).value_or(Quality()).roc.auc;
}

Result<Mean> measureDefects(const SceneClass& defect, const SceneImages& images,
                            qsizetype referenceSize, SceneRunner& runner)
{
    Mean area;
    for (int seed = 0; seed < kDefectSeeds; ++seed) {
        const auto [reference, pool] = drawDefectSplit(defect, images, referenceSize, seed);
        TRY_ASSIGN(const Run run, runner.drift(itemsOf(pool), reference));
        area.add(areaOf(run, defect.truth(pool)));
    }
    return area;
}

/// Adds one split's AUROC for Kindred and for the peer to `cells`, and then the seconds of each.
Result<> raceOnSplit(const DefectSplit& split, const Labels& truth, SceneRunner& runner, Peer& peer,
                     QList<Mean>& cells)
{
    const Items pool = itemsOf(split.pool);
    TRY_ASSIGN(Run run, runner.drift(pool, split.reference));
    cells[0].add(areaOf(run, truth));
    TRY_ASSIGN(const EmbeddingCost cost,
               costOfEmbedding(run.settings.encoder, true, pool + split.reference, {}));
    TRY_ASSIGN(const QJsonObject reply,
               peer.ask({{u"reference"_s, QJsonArray::fromStringList(pathsOf(split.reference))},
                         {u"pool"_s, QJsonArray::fromStringList(pathsOf(itemsOf(run.images)))}}));
    for (const ImageIndex i : run.images.indices()) {
        run.logits[i] = static_cast<float>(reply["scores"_L1][i].toDouble());
    }
    cells[1].add(areaOf(run, truth));
    // The table shows its cells as percentages.
    cells[2].add((cost.seconds + run.training.seconds) / 100);
    cells[3].add(reply["seconds"_L1].toDouble() / 100);
    return {};
}

} // namespace

Result<BenchReport> benchSceneDefects(const Job& job)
{
    SceneRunner runner(job);
    SceneTable table(
        u"Drift's AUROC against 100 sound images, over 3 seeds: with --detail whole, with nothing set, with --set tiles=1 and 2, and with --encoder dinov2-small."_s,
        {u"whole"_s, u"auto"_s, u"tiles=1"_s, u"tiles=2"_s, u"dinov2"_s});
    for (const SceneClass& defect : defectClasses()) {
        job.report({defect.title()});
        TRY_ASSIGN(const SceneImages images, sceneImages(defect.set));
        QList<Mean> cells;
        for (const auto& [detail, tiles, encoder] : {DetailChoice{Detail::Whole},
                                                     {},
                                                     {Detail::Auto, "1"},
                                                     {Detail::Auto, "2"},
                                                     {.encoder = u"dinov2-small"_s}}) {
            runner.setDetail(detail, tiles);
            runner.setEncoder(encoder);
            TRY_ASSIGN(cells.emplaceBack(),
                       measureDefects(defect, images, kDefectReference, runner));
        }
        table.addRow(defect.title(), cells);
    }
    return table.report();
}

Result<BenchReport> benchDefectEncoders(const Job& job)
{
    const QStringList encoders = encodersCompared(Task::Drift) << kFastEncoder;
    SceneRunner runner(job);
    SceneTable table(u"Drift's AUROC on the cases of scenes-defects, with nothing else set."_s,
                     encoders);
    for (const SceneClass& defect : defectClasses()) {
        job.report({defect.title()});
        TRY_ASSIGN(const SceneImages images, sceneImages(defect.set));
        QList<Mean> cells;
        for (const QString& encoder : encoders) {
            runner.setEncoder(encoder);
            TRY_ASSIGN(cells.emplaceBack(),
                       measureDefects(defect, images, kDefectReference, runner));
        }
        table.addRow(defect.title(), cells);
    }
    return table.report();
}

Result<BenchReport> benchDefectsPeer(const Job& job)
{
    SceneRunner runner(job);
    Peer peer(u"anomalydino.py"_s);
    SceneTable table(
        u"Drift beside anomalib's AnomalyDINO on the splits of scenes-defects, both with nothing set: AUROC, and seconds from files to scores."_s,
        {u"kindred"_s, u"anomalydino"_s, u"kindred_seconds"_s, u"anomalydino_seconds"_s});
    for (const SceneClass& defect : defectClasses()) {
        job.report({defect.title()});
        TRY_ASSIGN(const SceneImages images, sceneImages(defect.set));
        QList<Mean> cells(4);
        for (int seed = 0; seed < kDefectSeeds; ++seed) {
            const DefectSplit split = drawDefectSplit(defect, images, kDefectReference, seed);
            TRY(raceOnSplit(split, defect.truth(split.pool), runner, peer, cells));
        }
        table.addRow(defect.title(), cells);
    }
    return table.report();
}

Result<BenchReport> benchSceneStrips(const Job& job)
{
    constexpr qsizetype kStripReference = 20;
    constexpr qsizetype kStripPicks = 5;
    const QTemporaryDir folder;
    TRY_ASSIGN(const SceneImages strips, makeStrips(folder.path(), 40, 20));
    const SceneClass cracked{u"strips"_s, u"crack"_s};
    SceneRunner runner(job);
    SceneTable table(
        u"AUROC on 60 made strips of 200 x 5,000 pixels, of which 20 have one thin crack, over 3 seeds."_s,
        {u"whole"_s, u"auto"_s});
    QList<Mean> ofDrift;
    QList<Mean> ofFind;
    for (const Detail detail : {Detail::Whole, Detail::Auto}) {
        runner.setDetail(detail);
        TRY_ASSIGN(ofDrift.emplaceBack(), measureDefects(cracked, strips, kStripReference, runner));
        Mean& area = ofFind.emplaceBack();
        for (int seed = 0; seed < kDefectSeeds; ++seed) {
            std::mt19937_64 random(seed);
            TRY_ASSIGN(
                const Run run,
                runner.find(
                    itemsOf(strips),
                    picksAt(itemsOf(shuffled(cracked.select(strips), random)).first(kStripPicks))));
            area.add(areaOf(run, cracked.truth(strips)));
        }
    }
    table.addRow(u"Drift, 20 in the reference"_s, ofDrift);
    table.addRow(u"Find, 5 picks"_s, ofFind);
    return table.report();
}

} // namespace kindred
