#pragma once

#include "compute/drift/screening.h"
#include "compute/groups/groups.h"
#include "compute/patches/patchinput.h"
#include "compute/patches/patchmodel.h"
#include "compute/priors/cut.h"
#include "compute/training/guard.h"

#include <memory>
#include <set>

namespace kindred {

/// A method learns from at most so many images of a pool, or of a reference. More would add time
/// and memory, and next to nothing to a model of this size.
constexpr std::int64_t kMaxLearned = 100'000;

/// Here, and in what comes back, "positive" is the side that the user asks about: wanted in Find,
/// and shifted in Drift. Only the name `positives` and held-out ranks keep a method's sense.
struct TrainingInput {
    /// The rows of both are in an order that has nothing to do with their content.
    Features pool;
    /// The picks, or the reference.
    Features positives;
    /// A row is this many feature vectors side by side.
    int parts = 1;
    /// The rows of the pool that are among `positives` too, each with its row there.
    std::map<std::int64_t, std::int64_t> picksInPool{};
    /// Estimated if empty.
    std::optional<double> prior{};
    std::uint64_t seed = 0;
    Device device = Device::Cpu;
    Task task = Task::Find;
    Steering steering{};
    /// The rows of `positives` that a model led a person to. They are learned from, but are no
    /// random sample, so they speak only for their place in the ranking.
    std::set<std::int64_t> steered{};
    /// The same for the rows of the pool that have a correction.
    std::set<std::int64_t> steeredRows{};
    GroupIds poolGroups{};
    GroupIds positiveGroups{};
    /// In Drift, the share of images like the reference that may be flagged.
    double falseFlags = kDefaultFalseFlags;
    /// What `screen` says of Drift's pool, if that is at hand. It may go on to other images.
    std::shared_ptr<const Screening> screening{};
    /// A random sample of the pool, which narrows an estimated prior in Find.
    SampleCount sample{};
    /// `PoolIndex::space` for this pool, if it is at hand. It saves time and changes nothing.
    std::shared_ptr<const FeatureSpace> space{};
    /// As in `Problem`.
    bool resultOnly = false;
    /// It counts images through `positives` and then the pool.
    std::optional<NetworkWork> network{};
    /// Without `space`, these two may be set, to measure what they cost. The first goes by the
    /// size.
    std::optional<Search> search{};
    std::int64_t mostLearned = kMaxLearned;
    /// For Find under a `BagMethod`.
    std::optional<PatchInput> patches{};
    /// In Find, the direction among the features that a person's words stand for. With one, there
    /// need be no `positives`.
    std::vector<float> words{};
    /// For a `ClassifierMethod`.
    std::optional<Layer> classifier{};
};

struct Trained {
    Prior prior;
    /// For Drift.
    std::optional<Verdict> verdict{};
    Ending ending = Ending::Finished;
    /// The last good step, with the logits that its model gives.
    Step step{};
    /// The examples with each burst counted once, and those of them that were not steered.
    std::int64_t distinctPicks = 0;
    std::int64_t fairPicks = 0;
    /// In Drift, for each row of the pool, the nearest row of `positives`.
    std::vector<std::int64_t> nearest{};
    /// Where drift was found: each row's group of images that shifted alike, or -1.
    std::vector<int> groups{};
    /// How many rows of the pool and of `positives` the method saw.
    std::int64_t learnedFrom = 0;
    std::int64_t examplesUsed = 0;
    /// The score from which an image is predicted.
    double threshold = 0.5;
    /// In Find, where `settleCut` has weighed the evidence.
    std::optional<Cut> cut{};
    /// Both are empty unless patches have a part in the logits. The step's model then gives the
    /// logit that `patchModel` joins with. The peaks are for each row, in the cropped picture.
    PatchModel patchModel{};
    std::vector<Spot> peaks{};
};

/// Settles the prior and Drift's verdict, runs a method, and keeps its last good step. `watch` gets
/// the first two and each step, in which a row that the method does not see has the logit NaN. If
/// no drift is found and no row is marked as shifted, the model is lowered until no row reaches
/// 0.5, which leaves flagging to `screen`.
Result<Trained> train(const Method& method, const Options& options, const TrainingInput& input,
                      const std::stop_token& stop = {},
                      const std::function<void(const Trained&)>& watch = {});

/// What `train` will cost, for an input with a network.
struct TrainingCost {
    /// How often it takes an image forward and back, in all.
    double passes = 0;
    double secondsPerPass = 0;
};

/// Times the network for about a second, unless `secondsPerPass` is known.
Result<TrainingCost> estimateCost(const Method& method, const Options& options,
                                  const TrainingInput& input,
                                  std::optional<double> secondsPerPass = {});

} // namespace kindred
