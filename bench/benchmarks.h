#pragma once

#include "compute/result.h"
#include "jobs/job.h"

#include <QJsonObject>

#include <vector>

namespace kindred {

struct BenchReport {
    QString text;
    QJsonObject json;
};

struct Benchmark {
    QString name;
    QString help;
    Result<BenchReport> (*run)(const Job&) = nullptr;
};

Result<BenchReport> benchEmbed(const Job& job);
Result<BenchReport> benchFind(const Job& job);
Result<BenchReport> benchTrain(const Job& job);
Result<BenchReport> benchDriftScores(const Job& job);
Result<BenchReport> benchVerdict(const Job& job);
Result<BenchReport> benchDriftTime(const Job& job);
Result<BenchReport> benchSessionRounds(const Job& job);
Result<BenchReport> benchSessionWindow(const Job& job);

std::vector<Benchmark> benchmarks();

} // namespace kindred
