#include "compute/training/train.h"

#include "compute/metrics/metrics.h"
#include "compute/training/heads.h"

#include <algorithm>
#include <cmath>

namespace kindred {
namespace {

constexpr std::int64_t kPriorFolds = 20;

std::vector<std::int64_t> picksOutside(const TrainingInput& input)
{
    std::vector<bool> inside(input.positives.rows);
    for (const auto& [row, pick] : input.picksInPool) {
        inside[pick] = true;
    }
    std::vector<std::int64_t> outside;
    for (std::int64_t pick = 0; pick < input.positives.rows; ++pick) {
        if (!inside[pick]) {
            outside.push_back(pick);
        }
    }
    return outside;
}

Prior estimatePrior(const FeatureSpace& poolSpace, const TrainingInput& input)
{
    // Whitening shrinks the images that it was fitted on. Picks that were left out of it would
    // outrank their like in the pool, and the prior would come out low.
    const FeatureSpace space = poolSpace.withPositives(picksOutside(input));
    const Tensor learns = learnsFrom(space, kPriorFolds);
    const Heads heads{anchorDirections(space, learns), learns.new_zeros(learns.size(1))};
    // Whoever runs Find believes that there is at least one more.
    return priorFromRanks(describeHeads(space, heads, learns).heldOutRanks, input.pool.rows,
                          std::ssize(input.picksInPool) + 1);
}

bool isFinite(const Step& step)
{
    const auto finite = [](double value) { return std::isfinite(value); };
    return std::ranges::all_of(step.logits, finite) &&
           std::ranges::all_of(step.losses, finite, [](const auto& loss) { return loss.second; });
}

/// Keeps the steps that may become the result.
class Guard {
public:
    /// False for a step that is not finite, after which there should be no more.
    bool admit(Step step)
    {
        m_sawNaN = m_sawNaN || !isFinite(step);
        if (m_sawNaN) {
            return false;
        }
        const double rate = positiveRate(step.logits, 0.5);
        m_collapsed = rate == 0 || rate == 1;
        if (!m_collapsed) {
            m_sound = step;
        }
        m_latest = std::move(step);
        return true;
    }

    const Step& latest() const { return m_latest; }

    Result<Trained> result(const Prior& prior, bool wasStopped) const
    {
        if (m_latest.model.empty()) {
            return wasStopped ? stopped()
                              : failure("Training turned NaN at once, so there is no model.");
        }
        Ending ending = m_collapsed ? Ending::Collapsed : Ending::Finished;
        if (m_sawNaN) {
            ending = Ending::NotANumber;
        } else if (wasStopped && m_latest.index < m_latest.last) {
            ending = Ending::Stopped;
        }
        return Trained{prior, ending, m_sound.value_or(m_latest)};
    }

private:
    Step m_latest;
    std::optional<Step> m_sound;
    bool m_collapsed = false;
    bool m_sawNaN = false;
};

} // namespace

Result<Trained> train(const Method& method, const Options& options, const TrainingInput& input,
                      const std::stop_token& stop,
                      const std::function<void(const Prior&, const Step&)>& watch)
{
    if (input.pool.rows < 2 || input.positives.rows < 1) {
        return failure("Training needs at least one pick and two images in the pool.");
    }
    return guarded([&]() -> Result<Trained> {
        // Gradient mode belongs to the thread, which may have done other work.
        const at::AutoGradMode gradients(true);
        const auto space =
            FeatureSpace::create(input.pool, input.positives, input.parts, input.device, stop);
        if (!space) {
            return stopped();
        }
        const Prior prior = input.prior ? Prior::given(*input.prior) : estimatePrior(*space, input);
        Guard guard;
        method.fit({&input.pool, &input.positives, &*space, prior, input.seed}, options, stop,
                   [&](Step step) {
                       const bool finite = guard.admit(std::move(step));
                       if (finite && watch) {
                           watch(prior, guard.latest());
                       }
                       return finite && !stop.stop_requested();
                   });
        return guard.result(prior, stop.stop_requested()).and_then([&](Trained trained) {
            // Scores come from the model as stored, never from the method's own working.
            return applyModel(trained.step.model, input.pool, input.device)
                .transform([&](Matrix logits) {
                    trained.step.logits = std::move(logits.values);
                    return trained;
                });
        });
    });
}

} // namespace kindred
