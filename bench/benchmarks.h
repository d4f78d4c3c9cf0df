#pragma once

#include "base/job.h"
#include "compute/methods/options.h"

#include <QJsonObject>

#include <vector>

namespace kindred {

struct BenchReport {
    QString text;
    QJsonObject json;
};

/// The texts one after another, and each part's figures under its key.
BenchReport joinReports(const QList<std::pair<QString, BenchReport>>& parts);

/// How the paper's tables may be varied.
struct PaperOptions {
    std::optional<int> seeds{};
    /// Measures on a part of the training images, as is right for choosing settings.
    bool validate = false;
    /// Only this one, unless it is empty.
    QString method{};
    /// For every method.
    Settings settings{};
    /// The folder for plots, if they are wanted.
    QString plots{};
};

struct Benchmark {
    QString name;
    QString help;
    /// It has one of these two.
    Result<BenchReport> (*run)(const Job&) = nullptr;
    Result<BenchReport> (*runTable)(const PaperOptions&, const Job&) = nullptr;
};

Result<BenchReport> benchEmbed(const Job& job);
Result<BenchReport> benchFastPaths(const Job& job);
Result<BenchReport> benchFind(const Job& job);
Result<BenchReport> benchTrain(const Job& job);
/// It takes only the `method` of the options.
Result<BenchReport> benchDriftScores(const PaperOptions& options, const Job& job);
Result<BenchReport> benchVerdict(const Job& job);
Result<BenchReport> benchDriftTime(const Job& job);
Result<BenchReport> benchSceneFlags(const Job& job);
Result<BenchReport> benchSceneGroups(const Job& job);
Result<BenchReport> benchSceneCut(const Job& job);
Result<BenchReport> benchSceneRanges(const Job& job);
Result<BenchReport> benchSceneLimits(const Job& job);
Result<BenchReport> benchScenePatches(const Job& job);
Result<BenchReport> benchSceneTuning(const Job& job);
Result<BenchReport> benchSceneDefects(const Job& job);
Result<BenchReport> benchSceneStrips(const Job& job);
Result<BenchReport> benchDefectsPeer(const Job& job);
Result<BenchReport> benchWords(const Job& job);
Result<BenchReport> benchWordsTuning(const Job& job);
Result<BenchReport> benchWordsPeer(const Job& job);
Result<BenchReport> benchWordsWindow(const Job& job);
Result<BenchReport> benchFindEncoders(const Job& job);
Result<BenchReport> benchSceneEncoders(const Job& job);
Result<BenchReport> benchDefectEncoders(const Job& job);
Result<BenchReport> benchSort(const Job& job);
Result<BenchReport> benchSortWindow(const Job& job);
Result<BenchReport> benchVideo(const Job& job);
Result<BenchReport> benchWatchAlarms(const Job& job);
Result<BenchReport> benchWatchDelay(const Job& job);
Result<BenchReport> benchWatchScale(const Job& job);
Result<BenchReport> benchPatchCost(const Job& job);
Result<BenchReport> benchPatchWindow(const Job& job);
Result<BenchReport> benchSessionRounds(const Job& job);
Result<BenchReport> benchSessionWindow(const Job& job);
Result<BenchReport> benchOpen(const Job& job);
Result<BenchReport> benchScaleSmall(const Job& job);
Result<BenchReport> benchScaleLarge(const Job& job);
Result<BenchReport> benchNeighbors(const Job& job);

std::vector<Benchmark> benchmarks();

} // namespace kindred
