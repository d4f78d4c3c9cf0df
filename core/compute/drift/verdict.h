#pragma once

#include "compute/priors/prior.h"

namespace kindred {

/// Drift is found at a p-value of this or less.
constexpr double kSignificance = 0.05;
/// With fewer independent images than this in either set, there is no test.
constexpr std::int64_t kFewestToTest = 10;
/// With fewer than this, finding no drift says too little.
constexpr std::int64_t kFewestToClear = 50;

/// Whether a pool has shifted from its reference, and how much of it.
struct Verdict {
    enum class Answer : std::uint8_t { NoDrift, Drift, TooFew };

    Answer answer = Answer::NoDrift;
    double pValue = 1;
    /// The shifted share. Its value and low end are 0 unless drift was found.
    Prior share{0, 0, 0, Prior::Source::Estimated};
    /// How many images of either set were set aside as near-copies of others.
    std::int64_t nearCopies = 0;

    bool drift() const { return answer == Answer::Drift; }
};

/// The chance, were there no drift, of a pool that scores this far below the reference. Scores are
/// higher for images like the reference, and come from a model that saw none of these. It is
/// Fisher's exact test on who holds the lowest 3% of scores, which suits a strong shift in a few.
double tailPValue(std::span<const float> reference, std::span<const float> pool);

/// Twice the smaller p of that test and Mann and Whitney's, which suits a broad shift.
double driftPValue(std::span<const float> reference, std::span<const float> pool);

/// `fewest` is the number of independent images in the smaller set.
Verdict verdictFrom(double pValue, const Prior& shifted, std::int64_t fewest);

} // namespace kindred
