#pragma once

// Where to cut Find's ranking, and how much of the pool is wanted, from all that is known.

#include "compute/metrics/metrics.h"
#include "compute/priors/prior.h"

namespace kindred {

/// How sure a run is of its cut.
struct Cut {
    /// Only with `Found` does the run predict any image.
    enum class Finding : std::uint8_t { Found, NothingInCommon, Absent };

    Finding finding = Finding::Found;
    /// How many answers it rests on, besides the picks that a person came upon unaided.
    std::int64_t answers = 0;
    /// Whether a score is the chance that the image is wanted.
    bool calibrated = false;
    /// The F1 that is likely lost against the best cut of the same ranking.
    double expectedLoss = 0;
    /// The places where an answer would tell most, each as the share of the pool that ranks above.
    std::vector<double> questions{};
    /// Empty where the picks and answers cannot support one.
    std::optional<RocBand> roc{};

    /// Whether more answers would hardly move the cut.
    bool settled() const
    {
        return (answers >= 12 && expectedLoss < 0.01) || (answers >= 40 && expectedLoss < 0.025);
    }
};

/// An image whose label is known, at its place in the ranking.
struct Ranked {
    /// The share of the pool that scores above it, under a model that did not learn from it.
    double rank = 0;
    /// Images of one group share a weight of 1.
    double weight = 1;
    /// For a wanted answer: whether another pick is of its group.
    bool sharesGroup = false;
};

struct CutEvidence {
    /// The pool's.
    std::span<const float> logits;
    /// Wanted and unwanted images that a person came upon without the ranking. They are taken for
    /// samples of their class, though wanted ones may be its plainest members.
    std::vector<Ranked> picks{};
    std::vector<Ranked> rejects{};
    /// Answers about images that a ranking put forward. They speak only for their place in it.
    std::vector<Ranked> wanted{};
    std::vector<Ranked> unwanted{};
    SampleCount sample{};
    /// So many images of the pool are sure to be wanted.
    std::int64_t known = 0;
    /// The estimated ROC takes most of the time.
    bool wantsRoc = true;
};

struct CutEstimate {
    Cut cut;
    Prior prior;
    /// Each logit is to become slope times itself plus intercept.
    double slope = 1;
    double intercept = 0;
    /// The score from which an image is then predicted.
    double threshold = 0.5;
};

/// Weighs the curves of `curves.h` by Bayes' rule, and cuts where the expected F1 is highest. With
/// enough answers of both kinds, the new logits are calibrated. Otherwise the cut is at a score of
/// 0.5.
CutEstimate estimateCut(const CutEvidence& evidence);

} // namespace kindred
