#pragma once

// What can be read off a run, as figures and as sentences.

#include "compute/metrics/interval.h"
#include "images/changes.h"
#include "lists/imagelist.h"
#include "project/run.h"

#include <QMap>

namespace kindred {

QStringList pathsOf(const QList<RunImage>& images);

/// How many scored images count as wanted or shifted.
qint64 countPredicted(const Run& run, const Labels& labels);

/// The reason for each image that the run skipped.
QMap<QString, QString> skippedIn(const Run& run);

/// The run measured against `truth`, at its threshold. Images that it was told about are left out.
std::optional<Quality> measureRun(const Run& run, const Labels& truth);

/// For the wanted or the shifted side. Empty if the held-out examples cannot support one, or if no
/// drift was found.
std::optional<RocBand> estimatedRoc(const Run& run);

/// "0.93 (0.81 to 0.99)".
QString describeAuc(const RocBand& band);

/// "about 1 in 10 (estimated; 6% to 15%)".
QString describePrior(const Prior& prior);

/// "Drift found: about 25% of the pool is shifted (21% to 29%; p < 0.001)."
QString describeVerdict(const Run& run);

/// A sentence for a pool of which most has shifted, but only a few images are odd by themselves.
/// Empty for any other.
QString describeFewOdd(const Run& run);

/// "Nothing like this was found: the picks have nothing in common." Empty if something was.
QString describeNothingFound(const Run& run);

/// Whether the scores are chances, in a sentence.
QString describeCalibration(const Run& run);

/// "82% (71% to 90%)". The ends are rounded outwards.
QString describeShares(const Interval& share);
/// "about 40 (21 to 75)".
QString describeCount(const Interval& count);

/// The method's reason, or else the name of the run's ending.
QString stopReason(const Run& run);

/// "Stopped after round 8: the banks hold their share of the pool." Empty if there is no reason.
QString describeStop(const Run& run);

/// Sentences on what was done to cope with the size: samples, and approximate neighbours. Empty if
/// nothing was.
QString describeScale(const Run& run);

/// "round", "epoch" or "step".
QString stepNoun(const Run& run);

/// "wanted" and "unwanted", or "shifted" and "unshifted".
QString sideName(Task task, Label side);

/// Of the run's images. `hashes` must outlive the result.
KnownContent contentOf(const Run& run, FileHashes& hashes);

} // namespace kindred
