#pragma once

#include "compute/priors/prior.h"

namespace kindred {

/// Drift is found at a p-value of this or less.
constexpr double kSignificance = 0.05;
/// The share of images like the reference that may be flagged, unless the user says otherwise.
constexpr double kDefaultFalseFlags = 0.02;
constexpr double kMaxFalseFlags = 0.5;
/// A reference needs so many distinct images, and a method so many in the pool.
constexpr std::int64_t kMinToTrain = 10;
/// With fewer images than this in either set, finding no drift says too little.
constexpr std::int64_t kMinToClear = 20;

struct SetSize {
    /// Distinct images.
    std::int64_t images = 0;
    std::int64_t groups = 0;
};

/// Whether a pool has shifted from its reference, and how much of it.
struct Verdict {
    enum class Answer : std::uint8_t { NoDrift, Drift, TooFew };
    /// What showed the drift. All but the test can show it in a single group.
    enum class Cause : std::uint8_t {
        Test,
        Outlying, ///< Many images lie far beyond all of the reference.
        Frozen,   ///< Many files hold one picture.
        Blank,    ///< Many images show nothing, and are odd for that.
    };

    Answer answer = Answer::NoDrift;
    double pValue = 1;
    /// The shifted share. Its value and low end are 0 unless drift was found.
    Prior share{0, 0, 0, Prior::Source::Estimated};
    /// How many images of either set share a group with an earlier one.
    std::int64_t nearCopies = 0;
    Cause cause = Cause::Test;
    /// How many files of the pool are frozen or blank.
    std::int64_t frozen = 0;
    /// What was compared. The pool's leaves out its copies of the reference.
    SetSize pool{};
    SetSize reference{};

    bool drift() const { return answer == Answer::Drift; }
};

/// The chance, were there no drift, of a pool that scores this far below the reference. Scores are
/// higher for images like the reference, and come from a model that saw none of these. It is
/// Fisher's exact test on who holds the lowest 3% of scores, which suits a strong shift in a few.
double tailPValue(std::span<const float> reference, std::span<const float> pool);

/// Twice the smaller p of that test and Mann and Whitney's, which suits a broad shift.
double driftPValue(std::span<const float> reference, std::span<const float> pool);

/// Joins the share that the flags showed with a discriminant's estimate, which sees subtler shifts.
Verdict withShare(Verdict verdict, const Prior& estimate);

} // namespace kindred
