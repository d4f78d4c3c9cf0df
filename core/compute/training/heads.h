#pragma once

#include "compute/methods/method.h"
#include "compute/training/featurespace.h"
#include "compute/training/narrow.h"

namespace kindred {

constexpr std::int64_t kPickFolds = 5;

/// Several linear models side by side, as the columns of one matrix. Head 0 learns from every pick
/// and is the result. Each other head leaves one fold of the picks out, to rank them honestly.
struct Heads {
    /// [d, heads] and [heads].
    Tensor weight;
    Tensor bias;

    /// [rows, heads] for `x` [rows, d], or for the chosen `rows` of it.
    Tensor logits(const Tensor& x, const Tensor& rows = {}) const
    {
        return timesNarrow(x, weight, rows) + bias;
    }
};

/// [picks, heads]: 1 where a head learns from a pick. There are at most `folds` heads after the
/// first, and none if the picks are too few.
Tensor learnsFrom(const FeatureSpace& space, std::int64_t folds = kPickFolds);

/// The same for the problem's space, with each of its groups in one fold if they are enough for
/// that.
Tensor learnsFrom(const Problem& problem);
Tensor learnsFrom(const FeatureSpace& space, const std::vector<std::int32_t>& groups,
                  std::int64_t folds);

/// The same on the CPU, for so many picks.
Tensor foldsOfPicks(std::int64_t picks, const std::vector<std::int32_t>& groups,
                    std::int64_t folds);

/// The direction of each head's picks' mean, at unit deviation on the pool.
Tensor meanDirections(const FeatureSpace& space, const Tensor& learns);

/// The mean direction blended with its whitened form, which n picks earn a weight of n / (n + 15).
Tensor anchorDirections(const FeatureSpace& space, const Tensor& learns);

/// For `scores` [N, heads], the [heads] values that the top `share` of each column lies above. The
/// cut falls halfway between two images, so that rounding moves neither across.
Tensor cutFor(const Tensor& scores, double share);

/// Shifts a step's logits and its model, which ends in a linear layer, so that the top `share` of
/// the pool scores 0.5 or more.
void moveCut(Step& step, double share);

/// For each of `heldOut` [n, heads], the share of `pool` [N, heads] that scores above it.
Tensor ranksIn(const Tensor& pool, const Tensor& heldOut);

/// Heads along `directions` that give the top `prior` of the pool a positive logit.
Heads cutAtPrior(const FeatureSpace& space, const Tensor& directions, double prior);

/// Fills in a step's logits, held-out ranks and model.
Step describeHeads(const FeatureSpace& space, const Heads& heads, const Tensor& learns,
                   Step step = {});

} // namespace kindred
