#include "bench/benchmarks.h"

#include "bench/driftsets.h"
#include "compute/training/train.h"

#include <QJsonArray>

using namespace Qt::StringLiterals;

namespace kindred {

Result<BenchReport> benchVerdict(const Job& job)
{
    const auto set = driftSet(ShiftKind::Mixed, 6, job);
    if (!set) {
        return passOn(set);
    }
    QString text =
        u"Verdicts at p = 0.05 on EuroSAT with mixed corruptions, 1,000 against 1,000.\n\n"
        "shifted  splits  drift found"_s;
    QJsonArray rows;
    for (const auto& [share, splits] :
         {std::pair{0.0, 200}, {0.02, 100}, {0.05, 100}, {0.1, 100}}) {
        int found = 0;
        for (int split = 0; split < splits; ++split) {
            job.report({u"Testing with %1% shifted"_s.arg(100 * share), split, splits});
            const DriftCase drawn = drawCase(*set, share, split);
            const auto verdict = testForDrift(drawn.pool, drawn.reference, Device::Cpu);
            if (!verdict || job.stop.stop_requested()) {
                return verdict ? stopped() : passOn(verdict);
            }
            found += verdict->drift() ? 1 : 0;
        }
        text += QString::asprintf("\n%6.0f%% %7d %12d", 100 * share, splits, found);
        rows << QJsonObject{{u"shifted"_s, share}, {u"splits"_s, splits}, {u"found"_s, found}};
    }
    return BenchReport{text, {{u"cases"_s, rows}}};
}

} // namespace kindred
