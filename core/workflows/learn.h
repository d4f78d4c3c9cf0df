#pragma once

#include "features/embedder.h"
#include "lists/imagelist.h"
#include "methods/methodregistry.h"
#include "project/run.h"

namespace kindred {

struct LearnRequest {
    /// Absolute paths. The order of neither list matters to the scores.
    QStringList pool;
    /// Find's picks, or Drift's reference.
    QStringList picks;
    RunSettings settings;
    /// Answers and vetoes for other images of the pool, by path. Their rows are not read.
    QHash<QString, Correction> corrections{};
    /// As in `Steering`.
    int leastStep = 0;
    int mostStep = std::numeric_limits<int>::max();
};

/// Called on the working threads as a run goes on.
struct LearnWatcher {
    Embedder::Skipped skipped{};
    /// The run so far, at each step of training.
    std::function<void(const Run&)> step{};
};

/// The answers and vetoes among `labels`, to be heeded from step `fromStep`.
QHash<QString, Correction> correctionsFrom(const Labels& labels, int fromStep = 0);

enum class Onward : std::uint8_t { StopThere, RunOn };

/// The request that repeats `run` up to `step`, and from there heeds the `labels` made since.
LearnRequest resumed(const Run& run, int step, Onward onward, const Labels& labels);

/// Finds the mistakes in `settings` that show before any work.
Result<> checkSettings(const RunSettings& settings, const MethodRegistry& methods);

/// Runs Find or Drift: embeds what the cache lacks, trains, and scores the pool. Blocks. If it is
/// stopped once there is a model, the result is the run so far.
Result<Run> learn(const LearnRequest& request, const MethodRegistry& methods, FileHashes& hashes,
                  const Job& job, const LearnWatcher& watcher = {});

} // namespace kindred
