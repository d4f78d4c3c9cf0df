#pragma once

#include "compute/training/answers.h"
#include "compute/training/learner.h"

#include <chrono>

namespace kindred {

/// Takes a method through its stages, each of which trains a new network on one objective. It
/// reports every epoch, heeds a person's steering, and keeps a network's checkpoints. Images are
/// counted as in `DataLoader`, and its tensors are on the CPU.
class Trainer {
public:
    /// `heldOut` [positives] is true for those that it must not learn from. `observer` gets every
    /// epoch but the last, unless it is empty. All must outlive this.
    Trainer(const Problem& problem, const DataLoader& samples, Schedule schedule, int stages,
            Tensor heldOut, std::stop_token stop, Observer observer);

    const Problem& problem() const { return *m_problem; }
    /// [images]: which are in P, and which are in U by now.
    Tensor inP() const;
    Tensor inU() const;
    /// The share of that U which is positive.
    double priorInU() const { return m_answers.priorAmongUnlabeled(m_problem->prior.value); }
    /// [images], on the device.
    Tensor perImage(double value) const { return at::full_like(m_visited, value); }
    /// One like those that it trains, with other starting weights.
    Network anotherNetwork() const;

    /// Runs the next stage on the images where `chosen` is true, or on all. Gives every image's
    /// logit. Empty if there is no need to go on: it was stopped, or has its result.
    std::optional<Tensor> train(Objective& objective, const Tensor& chosen = {});

    /// The last step. Its held-out ranks are those of the positives that were held out, in order.
    /// Empty if it was stopped.
    const std::optional<Step>& result() const { return m_result; }

private:
    std::uint64_t seedFor(std::int64_t epoch, std::int64_t batch) const;
    /// These return false if it was stopped.
    bool runEpoch(Learner& learner, const Tensor& chosen);
    bool runBatches(Learner& learner, const Tensor& chosen);
    bool report(Learner& learner, const Objective& objective, const Tensor& chosen);

    Step describe(const Tensor& logits, const Objective& objective, Model model);
    std::vector<Tensor> stateOf(Learner& learner) const;
    void restore(Learner& learner);
    void keep(Learner& learner);

    const Problem* m_problem;
    const DataLoader* m_samples;
    Schedule m_schedule;
    int m_stages;
    int m_lastEpoch;
    Tensor m_heldOut;
    std::stop_token m_stop;
    Observer m_observer;
    Answers m_answers;

    /// Without tensors.
    TrainingState m_at;
    /// Until its stage is reached.
    const TrainingState* m_resumeFrom = nullptr;
    /// Of the stages that have finished.
    std::vector<Tensor> m_stageLogits;
    /// Each image's logit at its last visit, on the device.
    Tensor m_visited;
    std::vector<std::string> m_notes;
    std::chrono::steady_clock::time_point m_nextKeep;
    std::optional<Step> m_result;
};

} // namespace kindred
