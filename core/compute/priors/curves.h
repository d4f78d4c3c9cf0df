#pragma once

// How the chance of being wanted may rise along a ranking. Nobody knows the true curve, so a fixed
// family of candidates is weighed against what is known.

#include <cstdint>
#include <span>
#include <vector>

namespace kindred {

/// A pool's scores in about a hundred bins, highest first. They are narrow at the top, and an edge
/// falls in every wide gap.
class ScoreBins {
public:
    struct Bin {
        /// The share of the pool in it, and in it and all before it.
        double share = 0;
        double end = 0;
        /// The mean and the mean square of its scores, in deviations from the pool's mean.
        double score = 0;
        double square = 0;
        double meanLogit = 0;
        /// A logit between its images and the next bin's.
        double cutBelow = 0;
    };

    /// There is at least one logit, and none is NaN.
    explicit ScoreBins(std::span<const float> logits);

    const std::vector<Bin>& all() const { return m_bins; }
    std::size_t size() const { return m_bins.size(); }
    const Bin& operator[](std::size_t bin) const { return m_bins[bin]; }

    /// `rank` is the share of the pool that scores higher.
    std::size_t atRank(double rank) const;
    std::size_t atLogit(double logit) const;

private:
    std::vector<Bin> m_bins;
};

/// A logistic step in the score. It stands on a floor, which holds the wanted images that look like
/// nothing that was picked. It may end under a ceiling, where even the best are mostly look-alikes.
struct Curve {
    /// The chance of being wanted, in each bin.
    std::vector<double> chance;
    /// The share of the pool that is then wanted.
    double share = 0;
    double floor = 0;
    /// The log of its weight before any pick or answer. It prefers a step of a usual width, a low
    /// floor, and a place where the scores fall into two heaps.
    double logPrior = 0;
};

std::vector<Curve> candidateCurves(const ScoreBins& bins);

/// The weights with these logs, scaled to add up to 1.
std::vector<double> weightsFromLogs(std::span<const double> logs);

/// The least of `values` with the share `part` of the weight at or below it.
double weightedQuantile(std::span<const double> values, std::span<const double> weights,
                        double part);

/// The log of the chance of so many wanted and unwanted answers in each bin. It allows for one slip
/// in 200.
double logChanceOfAnswers(const Curve& curve, std::span<const double> wanted,
                          std::span<const double> unwanted);

} // namespace kindred
