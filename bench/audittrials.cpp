#include "bench/audittrials.h"

#include "compute/audit/audit.h"
#include "compute/audit/plan.h"

namespace kindred {

void AuditTrials::add(const Session& session, const Stage& stage, int trials)
{
    const Items& pool = session.task.pool;
    std::vector<AuditImage> before;
    before.reserve(pool.size());
    for (qsizetype row = 0; row < pool.size(); ++row) {
        before.push_back({stage.logits[row], stage.marks.value(pool[row]).label});
    }
    const std::vector<std::int64_t> ranked = unlabeledByScore(session, stage);
    const auto above =
        std::ranges::count_if(ranked, [&](auto row) { return stage.logits[row] >= 0; });
    for (const int end = count + trials; count < end; ++count) {
        AuditPlan plan = AuditPlan::stratify(ranked, above, count);
        plan.draw(kChecks, count);
        std::vector<AuditImage> images = before;
        for (int stratum = 0; stratum < std::ssize(plan.strata); ++stratum) {
            for (const std::int64_t row : plan.strata[stratum]) {
                images[row].stratum = stratum;
            }
        }
        for (const std::int64_t row : plan.checks) {
            images[row].label = session.task.truth[pool[row]];
            images[row].checked = true;
        }
        double inResult = 0;
        double found = 0;
        double missed = 0;
        for (qsizetype row = 0; row < pool.size(); ++row) {
            const AuditImage& image = images[row];
            const bool taken =
                image.label == Label::None ? image.logit >= 0 : image.label == Label::Positive;
            inResult += static_cast<double>(taken);
            (taken ? found : missed) +=
                static_cast<double>(session.task.truth[pool[row]] == Label::Positive);
        }
        const AuditFigures figures = auditFigures(images, 0.5);
        covered[0] += static_cast<int>(figures.precision.holds(found / inResult));
        covered[1] += static_cast<int>(figures.recall.holds(found / (found + missed)));
        covered[2] += static_cast<int>(figures.missed.holds(missed));
        recallWidth += figures.recall.high - figures.recall.low;
    }
}

} // namespace kindred
