#pragma once

// Changes to the scale of a step's logits, which its model follows.

#include "compute/methods/method.h"

namespace kindred {

/// Turns each logit into `slope` times itself plus `intercept`.
void rescale(Step& step, double slope, double intercept);

/// Lowers the logits, if need be, until `highest` gives a score of about 0.47.
void lowerBelowHalf(Step& step, double highest);

/// Whether about this share of the logits is 0 or more.
bool cutsAt(const Step& step, double share);

} // namespace kindred
