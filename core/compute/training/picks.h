#pragma once

// Find's picks, and what they say of the prior.

#include "compute/training/featurespace.h"
#include "compute/training/train.h"

namespace kindred {

/// The examples as a method gets them. In Find, a burst of near-copies has one row, so that no
/// split can divide it, and steered picks come last.
struct Picks {
    Matrix features;
    /// Each row's row in `TrainingInput::positives`.
    std::vector<std::int64_t> rows;
    /// As in `Problem`.
    std::map<std::int64_t, std::int64_t> inPool;
    /// The first so many were not steered. Only their ranks speak for the other positives.
    std::int64_t fair = 0;
    /// Each row's group, numbered from 0.
    GroupIds groups{};
    /// In Find, for each row of `TrainingInput::positives`, the row here that stands for it.
    std::vector<std::int64_t> keptAs{};

    /// Whether the first `count` rows come from enough groups for held-out figures.
    bool canHoldOut(std::int64_t count) const
    {
        return countGroups(groups, count) >= kMinPicksToHoldOut;
    }
};

/// Drift's, as they are.
Picks referenceOf(const TrainingInput& input);
Picks picksOf(const TrainingInput& input, const FeatureSpace& space);

/// From the fair picks and the random sample. Other labels only keep it above what is known.
Prior estimatePrior(const TrainingInput& input, const FeatureSpace& space, const Picks& picks);

} // namespace kindred
