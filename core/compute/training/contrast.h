#pragma once

#include "compute/training/featurespace.h"

namespace kindred {

/// The positives and the pool in a space where distance is meaningful, with a linear score that
/// tells them apart. The score is higher for images like the positives. Its deviation is about 1 on
/// the reference in Drift, and on the pool in Find.
struct Contrast {
    /// They take an encoder's features to this space.
    Model layers;
    /// [N, d] and [n, d], with rows at length 1.
    Tensor pool;
    Tensor positives;
    /// The score is x.weight + bias, for `weight` [d] and a single `bias`.
    Tensor weight;
    Tensor bias;
    /// [N] and [n]. No image's score comes from a discriminant that was told which set it is in,
    /// unless the positives are too few to hold any out.
    Tensor poolScores;
    Tensor positiveScores;
};

/// For a few picks, from which no more than the anchor can be learned.
Contrast contrastFromAnchor(const FeatureSpace& space);

} // namespace kindred
