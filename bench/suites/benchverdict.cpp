#include "bench/benchmarks.h"

#include "base/errors.h"
#include "bench/driftsets.h"
#include "compute/drift/screening.h"

#include <QJsonArray>

using namespace Qt::StringLiterals;

namespace kindred {

Result<BenchReport> benchVerdict(const Job& job)
{
    TRY_ASSIGN(const auto set, driftSet(ShiftKind::Mixed, 6, job));
    QString text =
        u"Verdicts at p = 0.05 on EuroSAT with mixed corruptions, against a reference of 1,000.\n\n"
        " pool shifted  splits  drift found"_s;
    QJsonArray rows;
    for (const auto& [size, share, splits] : {std::tuple{1000, 0.0, 200},
                                              {1000, 0.02, 100},
                                              {1000, 0.05, 100},
                                              {1000, 0.1, 100},
                                              {100, 0.0, 200},
                                              {100, 0.1, 100},
                                              {100, 0.25, 100}}) {
        int found = 0;
        for (int split = 0; split < splits; ++split) {
            job.report({u"Testing with %1% shifted"_s.arg(100 * share), split, splits});
            DriftCase drawn = drawCase(set, share, split);
            drawn.pool.rows = size;
            drawn.pool.values.resize(size * drawn.pool.cols);
            const auto verdict =
                screen({{drawn.pool}}, {drawn.reference}, kDefaultFalseFlags, Device::Cpu);
            if (!verdict || job.stop.stop_requested()) {
                return verdict ? stopped() : passOn(verdict);
            }
            found += verdict->verdict.drift() ? 1 : 0;
        }
        text += QString::asprintf("\n%5d %6.0f%% %7d %12d", size, 100 * share, splits, found);
        rows << QJsonObject{
            {u"pool"_s, size}, {u"shifted"_s, share}, {u"splits"_s, splits}, {u"found"_s, found}};
    }
    return BenchReport{text, {{u"cases"_s, rows}}};
}

} // namespace kindred
