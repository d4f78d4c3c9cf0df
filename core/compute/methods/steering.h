#pragma once

#include "compute/label.h"

#include <algorithm>
#include <limits>
#include <vector>

namespace kindred {

/// A person's word on one image of the pool: an answer or a veto.
struct Correction {
    std::int64_t row = 0;
    Label label = Label::None;
    /// The first step that heeds it.
    int fromStep = 0;

    bool operator==(const Correction&) const = default;
};

/// How a person steers a run. Methods are deterministic, so a run goes on from step s by being
/// repeated, with corrections that start at s + 1. No state has to be stored for that.
struct Steering {
    /// At most one for each row.
    std::vector<Correction> corrections{};
    /// The method's own stop does not count before this step.
    int leastStep = 0;
    /// The method ends after this step at the latest.
    int mostStep = std::numeric_limits<int>::max();

    /// For a method that would end at step `usual`. Past its end, it goes a quarter as far again.
    int lastStep(int usual) const
    {
        return std::min(mostStep,
                        leastStep > usual ? leastStep - 1 + std::max(1, usual / 4) : usual);
    }
};

} // namespace kindred
