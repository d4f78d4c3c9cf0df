#pragma once

// An analyst who is played from published class labels.

#include "bench/findtask.h"
#include "bench/peer.h"
#include "compute/metrics/metrics.h"
#include "pipeline/learn.h"

namespace kindred {

/// A task with its features.
struct Session {
    FindTask task;
    std::uint64_t seed = 0;
    std::shared_ptr<const Catalog> catalog{};
    /// The rows of `task.pool`, then those of `task.heldOut`.
    Matrix features{};

    static Result<Session> draw(const TaskSpec& spec, std::uint64_t seed, FileHashes& hashes,
                                const Job& job);
};

/// Learns from labels, and gives a logit for each row of `Session::features`.
using Learner = std::function<Result<std::vector<float>>(const Marks&)>;

/// As the window retrains. `session` and `methods` must outlive it.
Learner kindredLearner(const Session& session, const QString& method, const MethodRegistry& methods,
                       const Job& job);

/// With `background`, 200 random unlabeled images always join the negatives, and else only while
/// there are none. `session` and `forest` must outlive it.
Learner forestLearner(const Session& session, Peer& forest, bool background);

/// Where things stand once the model has learned from a round.
struct Stage {
    Marks marks;
    std::vector<float> logits;
};

/// Starts from the task's picks, and labels the 20 best suggestions a round until `budget` labels
/// are spent.
Result<QList<Stage>> play(const Session& session, const Learner& learner, qsizetype budget);

/// The rows of the pool that have no label, best first.
std::vector<std::int64_t> unlabeledByScore(const Session& session, const Stage& stage);

/// On the held-out images, with the wanted ones weighted to the share `prior`.
Quality heldOutQuality(const Session& session, const Stage& stage, double prior);

} // namespace kindred
