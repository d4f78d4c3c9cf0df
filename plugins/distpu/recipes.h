#pragma once

#include "compute/methods/method.h"
#include "compute/training/schedule.h"
#include "distpu/objective.h"

namespace kindred::distpu {

/// Starts from similarity to the picks, and lets the objective correct it.
void fitAnchored(const Problem& problem, const Options& options, const std::stop_token& stop,
                 const Observer& observer);

/// The weights of the loss over a warm-up and the mixup epochs after it.
struct Setting {
    int warmUp = 0;
    int epochs = 0;
    /// As they are at the end.
    Weights weights;
    double alpha = 0;
    /// The authors' way: mu is half its end value in the warm-up, and then rises from 0 as 1 - cos
    /// does. Mixup's targets are each image's score at its last visit.
    bool published = false;

    /// After `epoch` finished epochs.
    Weights weightsAt(int epoch) const;
};

/// The authors' published setting, with the options that are given.
Setting paperSetting(const Options& options);
std::vector<Phase> paperPhases(const Setting& setting, const Options& options);

/// That setting, on one linear layer.
void fitPaper(const Problem& problem, const Options& options, const std::stop_token& stop,
              const Observer& observer);

} // namespace kindred::distpu
