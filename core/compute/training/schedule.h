#pragma once

#include "compute/methods/method.h"

namespace kindred {

/// A stretch of training with an Adam of its own, whose rate falls along a cosine.
struct Phase {
    int epochs = 0;
    double firstRate = 0;
    double lastRate = 0;
    double weightDecay = 0;

    /// `progress` goes from 0 to 1.
    double rateAt(double progress) const;
};

/// How the shared trainer goes through one stage.
struct Schedule {
    std::vector<Phase> phases;
    /// Unlabeled images in a batch. Positives join them in proportion, but no fewer than the least.
    std::int64_t batch = 0;
    std::int64_t leastPositives = 1;
    /// The deviation of the noise on the inputs, whose own is about 1.
    double noise = 0;
    /// Whether the result is a moving average of the weights.
    bool averaged = true;
    /// On features: the units of a hidden layer, or 0 for none.
    int hidden = 0;
    /// On pixels: as in `pixelNetwork`.
    bool asPublished = false;
    /// With a network: how many of the first positives are kept out, for the estimated ROC.
    std::int64_t heldOut = 0;

    int epochs() const;
};

/// The options that `scheduleFor` reads, besides `hidden`.
std::vector<OptionSpec> scheduleOptions();

/// One phase, as the options ask or else as suits the problem's network, or a head if it has none.
Schedule scheduleFor(const Problem& problem, const Options& options);

} // namespace kindred
