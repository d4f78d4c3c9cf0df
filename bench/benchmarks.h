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
Result<BenchReport> benchDrift(const Job& job);
Result<BenchReport> benchDriftScores(const Job& job);
Result<BenchReport> benchVerdict(const Job& job);
Result<BenchReport> benchDriftTime(const Job& job);

inline std::vector<Benchmark> benchmarks()
{
    using namespace Qt::StringLiterals;
    return {
        {u"embed"_s, u"Both encoders' rate and agreement, beside transformers."_s, benchEmbed},
        {u"find"_s, u"Find's accuracy on five cases, beside similarity."_s, benchFind},
        {u"train"_s, u"Training time on 10,000 cached images, beside similarity."_s, benchTrain},
        {u"drift"_s, u"The next three together."_s, benchDrift},
        {u"drift-scores"_s, u"Drift's accuracy on ten cases, beside its rivals."_s,
         benchDriftScores},
        {u"drift-verdict"_s, u"Drift's false alarms and catches."_s, benchVerdict},
        {u"drift-time"_s, u"Drift's time and memory on 10,000 against 10,000."_s, benchDriftTime}};
}

} // namespace kindred
