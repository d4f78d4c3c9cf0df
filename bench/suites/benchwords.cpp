#include "base/errors.h"
#include "bench/peer.h"
#include "bench/scenes.h"
#include "results/measures.h"

#include <QFileInfo>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

constexpr int kSeeds = 3;
constexpr qsizetype kPicks = 10;
constexpr qsizetype kMaxPool = 1500;

struct WordCase {
    QString set;
    /// Each is a class's name, and after a colon its words if they are not that name.
    QStringList classes;
};

struct Way {
    QString encoder;
    bool words = false;
    bool picks = false;
};

Result<> measureWay(const Way& way, const SceneClass& wanted, const QString& words,
                    SceneImages pool, SceneRunner& runner, Mean& precision)
{
    runner.setEncoder(way.encoder);
    runner.setWords(way.words ? words : QString());
    const Items items = itemsOf(pool);
    pool.removeIf([&](const SceneImage& image) { return image.difficult.contains(wanted.name); });
    for (int seed = 0; seed < kSeeds; ++seed) {
        std::mt19937_64 random(seed);
        const Items picks = itemsOf(shuffled(wanted.select(pool), random)).first(kPicks);
        // Every way is measured on the same images.
        Labels truth = wanted.truth(pool);
        truth.removeIf([&](Labels::iterator label) { return picks.contains(label.key()); });
        TRY_ASSIGN(const Run run, runner.find(items, way.picks ? picksAt(picks) : Marks()));
        precision.add(measureRun(run, truth).value_or(Quality()).averagePrecision);
    }
    return {};
}

Result<SceneImages> poolOf(const QString& set)
{
    TRY_ASSIGN(const SceneImages images, sceneImages(set));
    std::mt19937_64 random(set.size());
    return shuffled(images, random).mid(0, kMaxPool);
}

Result<BenchReport> benchWordCases(const QList<WordCase>& cases, const Job& job)
{
    const QList<Way> ways{{kWordEncoder, true, false},
                          {{}, false, true},
                          {kWordEncoder, false, true},
                          {kWordEncoder, true, true},
                          {kBestEncoder, true, true}};
    SceneRunner runner(job);
    SceneTable table(
        u"Average precision on up to 1,500 images, over 3 seeds: from words alone, from 10 picks with the default encoder and with SigLIP 2, and from words and those picks with SigLIP 2 and with their default."_s,
        {u"words"_s, u"picks"_s, u"picks_on_siglip"_s, u"both_on_siglip"_s, u"both"_s});
    for (const auto& [set, classes] : cases) {
        TRY_ASSIGN(const SceneImages pool, poolOf(set));
        QList<Mean> means(ways.size());
        for (const QString& entry : classes) {
            const SceneClass wanted{set, entry.section(u':', 0, 0)};
            job.report({wanted.title()});
            QList<Mean> cells(ways.size());
            for (qsizetype i = 0; i < ways.size(); ++i) {
                TRY(measureWay(ways[i], wanted, entry.section(u':', -1), pool, runner, cells[i]));
                means[i].add(cells[i].percent() / 100);
            }
            table.addRow(wanted.title(), cells);
        }
        table.addRow(set + u", mean of these"_s, means);
    }
    return table.report();
}

QList<WordCase> namedThings()
{
    return {
        {u"voc"_s,
         u"bottle,pottedplant:potted plant,tvmonitor:tv monitor,chair,bicycle,dog,bird,car"_s.split(
             u',')},
        {u"cifar10/test"_s, u"cat,deer,ship,truck"_s.split(u',')}};
}

/// Adds the average precision of Kindred's ranking to the first cell, and the peer's to the second.
Result<> raceWords(const SceneClass& wanted, const QString& words, SceneImages pool,
                   SceneRunner& runner, Peer& peer, QList<Mean>& cells)
{
    runner.setWords(words);
    const Items items = itemsOf(pool);
    pool.removeIf([&](const SceneImage& image) { return image.difficult.contains(wanted.name); });
    TRY_ASSIGN(Run run, runner.find(items, {}));
    cells[0].add(measureRun(run, wanted.truth(pool)).value_or(Quality()).averagePrecision);
    TRY_ASSIGN(
        const QJsonObject reply,
        peer.ask({{u"words"_s, words}, {u"files"_s, QJsonArray::fromStringList(pathsOf(items))}}));
    for (const ImageIndex i : run.images.indices()) {
        run.logits[i] = static_cast<float>(reply["cosines"_L1][i].toDouble());
    }
    cells[1].add(measureRun(run, wanted.truth(pool)).value_or(Quality()).averagePrecision);
    return {};
}

} // namespace

Result<BenchReport> benchWords(const Job& job)
{
    return benchWordCases(
        namedThings() +
            QList<WordCase>{
                {u"eurosat"_s, u"River:river,Highway:highway,Pasture:pasture"_s.split(u',')},
                {u"kolektor"_s, {u"crack"_s}}},
        job);
}

Result<BenchReport> benchWordsPeer(const Job& job)
{
    SceneRunner runner(job);
    runner.setEncoder(kWordEncoder);
    Peer peer(u"zeroshot.py"_s);
    SceneTable table(
        u"Average precision from words alone, on the images and classes of bench words. transformers runs in fp32, with the model's own processor."_s,
        {u"kindred"_s, u"transformers"_s});
    for (const auto& [set, classes] : namedThings()) {
        TRY_ASSIGN(const SceneImages pool, poolOf(set));
        QList<Mean> means(2);
        for (const QString& entry : classes) {
            const SceneClass wanted{set, entry.section(u':', 0, 0)};
            job.report({wanted.title()});
            TRY(raceWords(wanted, entry.section(u':', -1), pool, runner, peer, means));
        }
        table.addRow(set, means);
    }
    return table.report();
}

Result<BenchReport> benchWordsTuning(const Job& job)
{
    return benchWordCases(
        {{u"voc"_s, u"boat,bus,cow,diningtable:dining table,sheep,sofa"_s.split(u',')}}, job);
}

} // namespace kindred
