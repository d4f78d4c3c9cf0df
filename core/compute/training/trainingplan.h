#pragma once

#include "compute/training/trainer.h"

namespace kindred {

/// A method as the shared trainer runs it.
struct TrainingPlan {
    Schedule schedule;
    /// Calls `Trainer::train` once for each stage, until that gives nothing. Several threads may
    /// call it at once, each with a trainer of its own.
    std::function<void(Trainer&)> runStages;
    int stages = 1;
    /// How often an epoch of every stage together takes an image forward and back.
    double passesPerEpoch = 1;

    /// As `Method::passes`.
    double passes() const { return passesPerEpoch * schedule.epochs(); }
};

/// A `Method::fit`. A head is trained again without some of the positives, to rank those honestly.
/// A network costs too much for that, so it never sees the schedule's held-out ones.
void runPlan(const TrainingPlan& plan, const Problem& problem, const std::stop_token& stop,
             const Observer& observer);

} // namespace kindred
