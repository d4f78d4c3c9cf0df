#include "bench/benchmarks.h"

#include <QStringList>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

/// Runs each part, and puts its figures under its key.
Result<BenchReport> together(const std::vector<std::pair<QString, decltype(Benchmark::run)>>& parts,
                             const Job& job)
{
    QStringList texts;
    QJsonObject json;
    for (const auto& [key, bench] : parts) {
        const auto part = bench(job);
        if (!part) {
            return passOn(part);
        }
        texts << part->text;
        json[key] = part->json;
    }
    return BenchReport{texts.join(u"\n\n"_s), json};
}

Result<BenchReport> benchDrift(const Job& job)
{
    return together({{u"scores"_s, benchDriftScores},
                     {u"verdict"_s, benchVerdict},
                     {u"time"_s, benchDriftTime}},
                    job);
}

Result<BenchReport> benchSession(const Job& job)
{
    return together({{u"rounds"_s, benchSessionRounds}, {u"window"_s, benchSessionWindow}}, job);
}

} // namespace

std::vector<Benchmark> benchmarks()
{
    return {
        {u"embed"_s, u"Both encoders' rate and agreement, beside transformers."_s, benchEmbed},
        {u"find"_s, u"Find's accuracy on five cases, beside similarity."_s, benchFind},
        {u"train"_s, u"Training time on 10,000 cached images, beside similarity."_s, benchTrain},
        {u"drift"_s, u"The next three together."_s, benchDrift},
        {u"drift-scores"_s, u"Drift's accuracy on ten cases, beside its rivals."_s,
         benchDriftScores},
        {u"drift-verdict"_s, u"Drift's false alarms and catches."_s, benchVerdict},
        {u"drift-time"_s, u"Drift's time and memory on 10,000 against 10,000."_s, benchDriftTime},
        {u"session"_s, u"The next two together."_s, benchSession},
        {u"session-rounds"_s, u"Labeling and audits, beside similarity and a random forest."_s,
         benchSessionRounds},
        {u"session-window"_s, u"The window's speed on 60,000 images."_s, benchSessionWindow}};
}

} // namespace kindred
