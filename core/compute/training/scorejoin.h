#pragma once

#include "compute/methods/method.h"
#include "compute/tensors.h"

namespace kindred {

/// What is believed of a score's share before any pick is looked at.
struct ShareBelief {
    double mean = 0;
    double deviation = 0;
};

/// Another score for the images of one of Find's steps.
struct SecondScore {
    /// For each of the step's logits, and for each of its held-out ranks.
    Tensor ofPool;
    Tensor ofHeldOut;
    /// So many of the held-out images, from the first, are picks that may judge between the two.
    std::int64_t judges = 0;
    ShareBelief belief{};
    /// With less than this share, it is better left out.
    double minShare = 0;
};

/// Gives the step the weighted sum of both scores as its logits, cut at `prior`, and held-out ranks
/// to match. The ranks of the judges say how much each score counts. Returns the layer that takes a
/// logit and a second score to that sum, or nothing, with the step unchanged, if the second is left
/// out.
std::optional<Layer> joinScores(Step& step, const SecondScore& second, double prior);

} // namespace kindred
