#pragma once

#include "compute/training/train.h"
#include "dataset/lists/detections.h"
#include "features/featuresource.h"
#include "methods/methodregistry.h"
#include "pipeline/catalog.h"
#include "results/run.h"

namespace kindred {

struct LearnRequest {
    /// The order of neither list matters to the scores.
    Items pool;
    /// Find's picks, or Drift's reference.
    Items picks;
    RunSettings settings;
    /// Answers and vetoes for other images of the pool. Their rows are not read.
    QHash<ItemId, Correction> corrections{};
    /// As in `Steering`.
    int leastStep = 0;
    int mostStep = std::numeric_limits<int>::max();
    /// All of the person's labels. They say which picks were steered, and hold the random sample.
    Marks marks{};
    TaskId taskId = TaskId::FirstConcept;
    /// As in `Run`.
    QStringList sources{};
    /// The folders that relative paths in a list of groups start from.
    QStringList roots{};
    /// If it is of this pool, it saves most of Find's time, and changes no score.
    std::shared_ptr<const Catalog> catalog{};
    /// Takes the catalog's word for the pool's files, and records no rounds. If some of them are
    /// pending, the run is a partial one, of the others.
    bool quick = false;
    /// Whether Drift reads the shifted images again, to say how they differ.
    bool describesShift = true;
    /// Whether a network writes and removes its checkpoint. It resumes from one in any case.
    bool keepsCheckpoint = true;

    /// In Sort, the labels to learn from. The `picks` are then the examples of any class or of
    /// none.
    SortLabels sortLabels{};
    /// Those that the settings name, if they have been read already.
    std::shared_ptr<const Detections> detections{};

    bool isSort() const { return taskId == TaskId::Sort; }
    /// Whether it says what to look for.
    bool hasQuery() const
    {
        return !picks.isEmpty() || !settings.words.isEmpty() || !settings.detections.isEmpty();
    }
};

/// Called on the working threads as a run goes on.
struct LearnWatcher {
    SkipReporter skipped{};
    /// The run so far, at each step of training.
    std::function<void(const Run&)> step{};
};

/// The request that learns from `marks`. In Drift, its reference is the images labeled so.
LearnRequest requestFor(const Items& pool, const Marks& marks, const RunSettings& settings);

/// The same for Sort. It has no picks until a class has one.
LearnRequest sortRequestFor(const Items& pool, const SortLabels& labels,
                            const RunSettings& settings);

enum class Onward : std::uint8_t { StopThere, RunOn };

/// The request that repeats `run` up to `step`, and from there heeds the labels made since.
LearnRequest resumed(const Run& run, int step, Onward onward, const Marks& marks);

/// Runs Find, Sort or Drift: embeds what the cache lacks, trains, and scores the pool. Blocks. If
/// it is stopped once there is a model, the result is the run so far. A network has none until its
/// end, and leaves a checkpoint instead.
Result<Run> learn(const LearnRequest& asked, const MethodRegistry& methods, FileHashes& hashes,
                  const Job& job, const LearnWatcher& watcher = {});

/// What training a network will take.
struct Forecast {
    TrainingCost effort;
    /// The checkpoint that it would resume from.
    std::optional<TrainingState> resumeFrom;

    double seconds() const
    {
        return effort.passes * effort.secondsPerPass * (resumeFrom ? 1 - resumeFrom->done : 1);
    }
};

/// `source` is that of the request's encoder. `secondsPerPass` is as in `estimateCost`. Blocks.
Result<Forecast> forecast(const LearnRequest& request, const MethodRegistry& methods,
                          FeatureSource& source, std::optional<double> secondsPerPass,
                          const Job& job);

} // namespace kindred
