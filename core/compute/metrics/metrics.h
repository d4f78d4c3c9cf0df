#pragma once

#include "compute/label.h"
#include "compute/priors/prior.h"

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace kindred {

struct Roc {
    std::vector<double> falsePositiveRate;
    std::vector<double> truePositiveRate;
    double auc = 0;
};

/// An estimated ROC, with the range in which the true one likely lies.
struct RocBand {
    Roc roc;
    /// True positive rates, at each of the curve's false positive rates.
    std::vector<double> low{};
    std::vector<double> high{};
    double aucLow = 0;
    double aucHigh = 0;
};

/// A ranking measured against known labels.
struct Quality {
    std::int64_t positives = 0;
    std::int64_t negatives = 0;
    double averagePrecision = 0;
    Roc roc;
    /// These three are for the images at or above the threshold.
    double precision = 0;
    double recall = 0;
    double f1 = 0;
};

/// In double precision, which keeps large logits apart.
double scoreOf(float logit);
/// The inverse. It is infinite at 0 and 1.
double logitOf(double score);

/// Images with no label or a NaN logit are left out, and equal logits share a rank. Empty unless
/// both classes remain. `threshold` is a score. `weights`, if given, says how many images each one
/// stands for.
std::optional<Quality> measure(std::span<const float> logits, std::span<const Label> truth,
                               double threshold, std::span<const double> weights = {});

/// The ROC without negatives. Each of `ranks` is the share of the pool that scores above one
/// held-out pick. It holds if the picks are a random sample of the positives and `prior` is right.
Roc estimateRoc(std::span<const float> ranks, double prior);

/// That estimate over the prior's range, widened by the ranks' sampling error. With `mirror`, it is
/// for the other class.
RocBand estimateRocBand(std::span<const float> ranks, const Prior& prior, bool mirror);

/// The false positive rates at which a band is given. They lie closer together near 0.
std::vector<double> bandFalseRates();

/// The highest true positive rate of the curve at `falseRate`.
double trueRateAt(const Roc& roc, double falseRate);

/// The same curve with the other class as the positive one.
Roc mirrored(const Roc& roc);

/// The lowest false positive rate at which the true positive rate reaches `trueRate`.
double falseRateAt(const Roc& roc, double trueRate);

/// The share of images, NaN logits aside, whose score is at least `threshold`.
double positiveRate(std::span<const float> logits, double threshold);

/// How many scores fall in each of `bins` equal parts of [0, 1].
std::vector<double> scoreHistogram(std::span<const float> logits, int bins);

} // namespace kindred
