#include "bench/benchmarks.h"

#include "base/errors.h"
#include "bench/suites/benchpaper.h"

#include <QStringList>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

Result<BenchReport> together(const std::vector<std::pair<QString, decltype(Benchmark::run)>>& parts,
                             const Job& job)
{
    QList<std::pair<QString, BenchReport>> reports;
    for (const auto& [key, bench] : parts) {
        TRY_ASSIGN(const auto part, bench(job));
        reports.emplaceBack(key, part);
    }
    return joinReports(reports);
}

Result<BenchReport> benchDrift(const Job& job)
{
    return together({{u"scores"_s, [](const Job& part) { return benchDriftScores({}, part); }},
                     {u"verdict"_s, benchVerdict},
                     {u"time"_s, benchDriftTime}},
                    job);
}

Result<BenchReport> benchScenes(const Job& job)
{
    return together({{u"flags"_s, benchSceneFlags},
                     {u"groups"_s, benchSceneGroups},
                     {u"cut"_s, benchSceneCut},
                     {u"ranges"_s, benchSceneRanges},
                     {u"limits"_s, benchSceneLimits},
                     {u"patches"_s, benchScenePatches},
                     {u"defects"_s, benchSceneDefects},
                     {u"strips"_s, benchSceneStrips}},
                    job);
}

Result<BenchReport> benchScale(const Job& job)
{
    return together({{u"100k"_s, benchScaleSmall}, {u"1m"_s, benchScaleLarge}}, job);
}

Result<BenchReport> benchSession(const Job& job)
{
    return together({{u"rounds"_s, benchSessionRounds}, {u"window"_s, benchSessionWindow}}, job);
}

Result<BenchReport> benchEncoders(const Job& job)
{
    return together({{u"find"_s, benchFindEncoders},
                     {u"patches"_s, benchSceneEncoders},
                     {u"defects"_s, benchDefectEncoders}},
                    job);
}

} // namespace

BenchReport joinReports(const QList<std::pair<QString, BenchReport>>& parts)
{
    QStringList texts;
    QJsonObject json;
    for (const auto& [key, part] : parts) {
        texts << part.text;
        json[key] = part.json;
    }
    return {texts.join(u"\n\n"_s), json};
}

std::vector<Benchmark> benchmarks()
{
    return {
        {u"embed"_s, u"Three encoders' rate, beside OpenVINO and onnxruntime."_s, benchEmbed},
        {u"fast-paths"_s, u"Kindred's own decoder, products and search, beside the libraries'."_s,
         benchFastPaths},
        {u"find"_s, u"Find's accuracy on five cases, beside similarity."_s, benchFind},
        {u"train"_s, u"Training time on 10,000 cached images, beside similarity."_s, benchTrain},
        {u"drift"_s, u"The next three together."_s, benchDrift},
        {u"drift-scores"_s,
         u"Drift's accuracy on ten cases, beside its rivals."_s,
         {},
         benchDriftScores},
        {u"drift-verdict"_s, u"Drift's false alarms and catches."_s, benchVerdict},
        {u"drift-time"_s, u"Drift's time and memory on 10,000 against 10,000."_s, benchDriftTime},
        {u"scenes"_s, u"The next eight together."_s, benchScenes},
        {u"scenes-flags"_s, u"Drift's flags and alarms on factory parts."_s, benchSceneFlags},
        {u"scenes-groups"_s, u"Drift's false alarms and catches on camera traps."_s,
         benchSceneGroups},
        {u"scenes-cut"_s, u"Find's cut and a threshold for a recall, on 50 classes."_s,
         benchSceneCut},
        {u"scenes-ranges"_s, u"How often the prior's and the AUC's ranges hold."_s,
         benchSceneRanges},
        {u"scenes-limits"_s, u"Find where nothing is wanted, or everything."_s, benchSceneLimits},
        {u"scenes-patches"_s, u"Find on small things, with patches and boxes and without."_s,
         benchScenePatches},
        {u"scenes-defects"_s, u"Drift on small defects, with patches and tiles and without."_s,
         benchSceneDefects},
        {u"scenes-strips"_s, u"Both on long strips with a crack."_s, benchSceneStrips},
        {u"patches-tuning"_s, u"As scenes-patches, on the classes that settings are chosen on."_s,
         benchSceneTuning},
        {u"patches-cost"_s, u"What patches add to embedding and to the cache."_s, benchPatchCost},
        {u"patches-window"_s, u"As session-window, with patches."_s, benchPatchWindow},
        {u"defects-peer"_s, u"Drift on small defects, beside anomalib's AnomalyDINO."_s,
         benchDefectsPeer},
        {u"words"_s, u"Find from words, from picks and from both."_s, benchWords},
        {u"words-tuning"_s, u"The same on the classes that settings are chosen on."_s,
         benchWordsTuning},
        {u"words-peer"_s, u"Find from words alone, beside transformers."_s, benchWordsPeer},
        {u"words-window"_s, u"How soon the window answers words."_s, benchWordsWindow},
        {u"encoders"_s, u"Find and Drift with the larger encoders, and with pairs."_s,
         benchEncoders},
        {u"sort"_s, u"Sort, beside separate Find runs and a logistic regression."_s, benchSort},
        {u"sort-window"_s, u"How soon the window shows a retrain of 20 classes."_s,
         benchSortWindow},
        {u"video"_s, u"The rate of embedding 1080p clips, beside photographs."_s, benchVideo},
        {u"watch-alarms"_s, u"A watch's false alarms on clean streams."_s, benchWatchAlarms},
        {u"watch-delay"_s, u"How soon a watch alarms, beside alibi-detect's online MMD."_s,
         benchWatchDelay},
        {u"watch-scale"_s, u"A watch's memory, and the cost of a file after a million."_s,
         benchWatchScale},
        {u"session"_s, u"The next two together."_s, benchSession},
        {u"session-rounds"_s, u"Labeling and audits, beside similarity and a random forest."_s,
         benchSessionRounds},
        {u"session-window"_s, u"The window's speed on 60,000 images."_s, benchSessionWindow},
        {u"scale"_s, u"The next two together."_s, benchScale},
        {u"scale-100k"_s, u"Each command and the window, on 100,000 generated images."_s,
         benchScaleSmall},
        {u"scale-1m"_s, u"The same on a million. It needs 12 GB of disk."_s, benchScaleLarge},
        {u"open"_s, u"How soon a copy of the project in KINDRED_PROJECT is ready for work."_s,
         benchOpen},
        {u"neighbors"_s, u"Approximate search and samples, beside exact search."_s, benchNeighbors},
        {u"fashion"_s, u"Dist-PU and ten rivals on the mlp, beside the paper."_s, {}, benchFashion},
        {u"fashion-best"_s,
         u"The features and settings that validate best on Fashion-MNIST."_s,
         {},
         benchFashionBest},
        {u"fashion-time"_s, u"Dist-PU's run on the mlp, with all cores."_s, {}, benchFashionTime},
        {u"rates"_s, u"Each method's positive rate over a long training."_s, {}, benchRates},
        {u"ablation"_s, u"Dist-PU without each part of its loss."_s, {}, benchAblation},
        {u"sweeps"_s, u"Dist-PU across mu, nu, gamma and alpha."_s, {}, benchSweeps},
        {u"cifar"_s, u"The eleven methods on CIFAR-10's features."_s, {}, benchCifar},
        {u"alzheimer"_s, u"The eleven methods on Alzheimer's features."_s, {}, benchAlzheimer},
        {u"alzheimer-best"_s,
         u"The features and settings that validate best on Alzheimer."_s,
         {},
         benchAlzheimerBest},
        {u"cnn-short"_s, u"The cnn on a part of CIFAR-10, for a CPU."_s, {}, benchShortCnn},
        {u"resnet50-short"_s,
         u"resnet50 on parts of both sets, for a CPU."_s,
         {},
         benchShortResnet},
        {u"cnn-full"_s, u"The paper's run on CIFAR-10, for a GPU."_s, {}, benchFullCnn},
        {u"resnet50-full"_s, u"The paper's run on Alzheimer, for a GPU."_s, {}, benchFullResnet},
        {u"tune"_s,
         u"Fine-tuning the encoder's last block, beside a frozen one."_s,
         {},
         benchTune}};
}

} // namespace kindred
