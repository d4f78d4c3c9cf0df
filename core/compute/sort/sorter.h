#pragma once

#include "compute/training/train.h"

namespace kindred {

/// The target of an example that says nothing of a class.
constexpr float kNoTarget = -1;

struct SortInput {
    /// Its `positives` are all the examples, of any class or of none. Its prior, its steering and
    /// its words are not read.
    TrainingInput images;
    /// [examples, classes]: 1, 0 or `kNoTarget`. Every class has a 1.
    Matrix targets;
    /// For each class, the boxes of those examples that have any.
    std::vector<std::map<std::int64_t, std::vector<Box>>> boxes{};
    /// Whether an image may have several classes.
    bool overlap = false;
};

/// Images that have no class and are like each other.
struct Cluster {
    std::int64_t size = 0;
    /// Some of them, as rows of the pool, with the most typical first.
    std::vector<std::int64_t> members{};

    bool operator==(const Cluster&) const = default;
};

struct Sorted {
    /// It takes features to a logit for each class, which `patchModel` joins with unless that is
    /// empty.
    Model model;
    PatchModel patchModel{};
    /// [pool, classes], before the `contest`. Each class is cut at 0.
    Matrix logits{};
    /// For each row, in the cropped picture. Empty without patches.
    std::vector<Spot> peaks{};
    /// For each class, its share of the pool, and how sure its cut is.
    std::vector<CutEstimate> cuts{};
    /// Largest first.
    std::vector<Cluster> clusters{};
    std::int64_t learnedFrom = 0;
    Search search = Search::Exact;
};

/// Learns all classes at once from a few examples of each, in a pool that holds other things too.
/// docs/methods/sort.md has the steps.
Result<Sorted> sortImages(const SortInput& input, const std::stop_token& stop = {});

} // namespace kindred
