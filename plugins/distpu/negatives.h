#pragma once

// What known negatives tell the anchored recipe, beyond their term in the loss.

#include "compute/training/featurespace.h"

namespace kindred::distpu {

/// A prior claims that the top of the pool is wanted, and `rejected` images from there dispute it.
/// This is the share to train with: the picks, and of the rest of `prior` the square of the part of
/// the answers that were picks.
double disputedPrior(double prior, std::int64_t picks, std::int64_t rejected,
                     std::int64_t poolSize);

/// [answers, heads]: whether a head learns from an answer, where `negative` [answers, 1] says which
/// are negatives. The heads after the first take turns to leave one of those out, to rank it
/// honestly.
Tensor learnsAnswers(const Tensor& negative, std::int64_t heads);
/// The same for `negatives` [n, d] alone.
Tensor learnsNegatives(const Tensor& negatives, std::int64_t heads);

/// [d, heads]: for each column of `learns`, the ridge regression of its picks to 1 and of
/// its part of `negatives` [n, d] to 0. The penalty is on the scores' variance over the pool, so it
/// needs no prior. Of very many picks or negatives it takes an even sample.
Tensor answerDirections(const FeatureSpace& space, const Tensor& learns, const Tensor& negatives);

} // namespace kindred::distpu
