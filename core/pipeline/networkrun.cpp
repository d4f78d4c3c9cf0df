#include "pipeline/networkrun.h"

#include "base/errors.h"
#include "base/translation.h"
#include "base/words.h"
#include "pipeline/trainingcheckpoint.h"

#include <QElapsedTimer>
#include <Qt>

namespace kindred {
namespace {

/// Reports each stage with its rate since it began.
class Meter {
public:
    explicit Meter(const Job& job) : m_job(&job) {}

    void operator()(std::string_view stage, std::int64_t done, std::int64_t total)
    {
        if (stage != m_stage) {
            m_stage = stage;
            m_first = done;
            m_clock.start();
        }
        const double seconds = static_cast<double>(m_clock.elapsed()) / 1000;
        m_job->report({QString::fromUtf8(stage), done, total, Progress::Unit::Images,
                       seconds > 1 ? static_cast<double>(done - m_first) / seconds : 0});
    }

private:
    const Job* m_job;
    std::string m_stage;
    std::int64_t m_first = 0;
    QElapsedTimer m_clock;
};

} // namespace

Result<Trained> trainNetwork(const Method& method, const Options& options, const TrainingSet& set,
                             const Job& job, const std::function<void(const Trained&)>& watch,
                             Run& run)
{
    const TrainingCheckpoint point(run, set);
    const auto earlier = point.load(run);
    if (earlier) {
        run.warn("resumed", kindred::tr("Training resumed from a checkpoint, with %1 done.")
                                .arg(percentText(std::min(1.0, earlier->done))));
    }
    Result<> kept;
    TrainingInput input = set.input;
    input.network->resumeFrom = earlier ? &*earlier : nullptr;
    input.network->progress = Meter(job);
    const bool keeps = set.keepsCheckpoint && !point.isAhead();
    if (keeps) {
        input.network->keep = [&](const TrainingState& state) { kept = point.save(state, run); };
    }
    auto trained = train(method, options, input, job.stop, watch);
    if (!trained && trained.error().kind == Error::Kind::Stopped && !kept) {
        return fail("Training was stopped, and its checkpoint could not be kept. %1",
                    messageOf(kept.error()));
    }
    if (trained ? keeps && trained->step.index != input.steering.mostStep
                : trained.error().message == kCheckpointMisfit) {
        point.remove();
    } else if (!trained && keeps && point.peek()) {
        trained.error().message += " The same run will resume from its checkpoint.";
    }
    return trained;
}

} // namespace kindred
