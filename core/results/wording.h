#pragma once

// A result in words. The window, the commands and the reports all take them from here.

#include "compute/label.h"
#include "compute/methods/method.h"
#include "compute/metrics/interval.h"
#include "compute/metrics/metrics.h"
#include "results/run.h"

namespace kindred {

/// "0.93 (0.81 to 0.99)".
QString describeAuc(const RocBand& band);

/// "about 1 in 10 (estimated; 6% to 15%)".
QString describePrior(const Prior& prior);

/// "Drift found: about 25% of the pool is shifted (21% to 29%; p < 0.001)."
QString describeVerdict(const RunSummary& run);

/// A sentence for a pool of which most has shifted, but only a few images are odd by themselves.
/// Empty for any other.
QString describeFewOdd(const Run& run);

/// "Nothing like this was found: the picks have nothing in common." Empty if something was.
QString describeNothingFound(const RunSummary& run);

/// Whether the scores are chances, in a sentence.
QString describeCalibration(const RunSummary& run);

/// "82% (71% to 90%)". The ends are rounded outwards.
QString describeShares(const Interval& share);

/// "about 40 (21 to 75)".
QString describeCount(const Interval& count);

/// "21 to 75".
QString describeRange(const Interval& count);

/// The method's reason, or else the name of the run's ending.
QString stopReason(const RunSummary& run);

/// "Stopped after round 8: no image was left to take." Empty if there is no reason.
QString describeStop(const RunSummary& run);

/// Sentences on what was done to cope with the size: samples, and approximate neighbors. Empty if
/// nothing was.
QString describeScale(const RunSummary& run);

/// What a run went by, such as "10 picks" or "the words “a fox” and 3 picks".
QString describeQuery(const RunSummary& run);

/// "1 class", "6 classes".
QString classCountText(qsizetype count);

/// Whether the run looked at patches, or why not. Empty where it was never going to.
QString describeDetail(const RunSummary& run);
/// For a run that did not.
QString whyNoHeatMaps(const RunSummary& run);

/// "round", "epoch" or "step".
QString stepNoun(const RunSummary& run);

/// "wanted" and "unwanted", or "shifted" and "unshifted".
QString sideName(Task task, Label side);

/// "Grouped by day: the pool has 52 groups, and the reference 48." Empty for a run without.
QString describeGrouping(const RunSummary& run);

/// "Darker, blurrier", or a phrase that says that no simple measure differs.
QString describeGroup(const QStringList& words);

} // namespace kindred
