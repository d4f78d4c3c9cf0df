#include "results/wording.h"

#include "base/words.h"
#include "results/groups.h"

#include <Qt>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

QString describeSize(const SetSize& size)
{
    const QString images = countText(size.images, u"distinct image"_s);
    return size.groups < size.images ? images + u" in "_s + countText(size.groups, u"group"_s)
                                     : images;
}

/// The end of a sentence. A run from Kindred 0.1.0 did not keep its counts.
QString whyTooFew(const Verdict& verdict, const QString& pool)
{
    if (verdict.pool.images == 0) {
        return u"."_s;
    }
    const bool fewImages = std::min(verdict.pool.images, verdict.reference.images) < kMinToClear;
    const bool grouped = verdict.nearCopies > 0;
    return u": the %1 has %2, and the reference %3. Ruling out drift takes %4."_s.arg(
        pool, describeSize(verdict.pool), describeSize(verdict.reference),
        fewImages ? countText(kMinToClear, u"image"_s) +
                        (grouped ? u" in each, from several groups"_s : u" in each"_s)
                  : u"more groups"_s);
}

} // namespace

QString describeAuc(const RocBand& band)
{
    return QString::asprintf("%.2f (%.2f to %.2f)", band.roc.auc,
                             std::floor(100 * band.aucLow) / 100,
                             std::ceil(100 * band.aucHigh) / 100);
}

QString describePrior(const Prior& prior)
{
    if (prior.source == Prior::Source::Assumed) {
        return u"not known, and assumed to be "_s + percentText(prior.value);
    }
    const QString range =
        prior.source == Prior::Source::Estimated || prior.source == Prior::Source::Sampled
            ? u"; %1 to %2"_s.arg(percentText(prior.low), percentText(prior.high))
            : QString();
    return u"%1 (%2%3)"_s.arg(shareText(prior.value), nameOf(prior.source), range);
}

QString describeFewOdd(const Run& run)
{
    const Verdict& verdict = run.driftResult().verdict;
    if (!verdict.drift() || verdict.cause != Verdict::Cause::Test || verdict.share.value < 0.5 ||
        run.settings.falseFlags * static_cast<double>(run.pickCount + 1) < 1) {
        return {};
    }
    const qint64 odd = std::ranges::count_if(run.images.indices(),
                                             [&](ImageIndex image) { return run.isOdd(image); });
    return 2.0 * static_cast<double>(odd) <
                   verdict.share.value * static_cast<double>(run.images.size())
               ? u"Most of that shift is slight, as between two days or two cameras. Odd by themselves: %1."_s
                     .arg(countText(odd, u"image"_s))
               : QString();
}

QString describeVerdict(const RunSummary& run)
{
    const Verdict& verdict = run.driftResult().verdict;
    const QString p = pValueText(verdict.pValue);
    const Prior& share = verdict.share;
    const QString pool = run.applied ? u"batch"_s : u"pool"_s;
    if (verdict.cause == Verdict::Cause::Blank) {
        return u"Drift found: the camera looks covered or dead, as %1 of the %2 show nothing."_s
            .arg(countText(verdict.frozen, u"file"_s), pool);
    }
    if (verdict.frozen > 0) {
        return u"Drift found: the camera looks frozen, as %1 of the %2 show one and the same picture."_s
            .arg(countText(verdict.frozen, u"file"_s), pool);
    }
    if (verdict.drift()) {
        return u"Drift found: about %1 of the %5 is shifted (%2 to %3; %4)."_s.arg(
            percentText(share.value), percentText(share.low), percentText(share.high),
            verdict.cause == Verdict::Cause::Outlying ? u"far outside the reference"_s : p, pool);
    }
    if (verdict.answer == Verdict::Answer::TooFew) {
        return u"Too few images to tell"_s + whyTooFew(verdict, pool);
    }
    return u"No drift found (%1)."_s.arg(p);
}

QString describeNothingFound(const RunSummary& run)
{
    if (!run.foundNothing()) {
        return {};
    }
    return run.cut()->finding == Cut::Finding::Absent
               ? u"Nothing like this was found: no other image comes as near to the picks as they do to each other."_s
               : u"Nothing like this was found: the picks have no more in common than any images of the pool."_s;
}

QString describeCalibration(const RunSummary& run)
{
    return run.isCalibrated()
               ? u"Scores are calibrated on %1: of the images that score 0.8, about eight in ten should be wanted."_s
                     .arg(countText(run.cut()->answers, u"answer"_s))
               : u"Scores put images in order. They are not probabilities: 0.9 does not mean nine chances in ten."_s;
}

QString describeShares(const Interval& share)
{
    return u"%1% (%2% to %3%)"_s.arg(std::round(100 * share.value))
        .arg(std::floor(100 * share.low + 1e-9))
        .arg(std::ceil(100 * share.high - 1e-9));
}

QString describeCount(const Interval& count)
{
    return u"about %1 (%2)"_s.arg(countText(std::llround(count.value)), describeRange(count));
}

QString describeRange(const Interval& count)
{
    return u"%1 to %2"_s.arg(countText(std::llround(count.low)),
                             countText(std::llround(count.high)));
}

QString stopReason(const RunSummary& run)
{
    return run.training.stop.reason.empty() ? nameOf(run.training.ending)
                                            : QString::fromStdString(run.training.stop.reason);
}

QString describeStop(const RunSummary& run)
{
    static const QMap<std::string, QString> reasons{
        {"share", u"the banks hold their share of the pool"_s},
        {"entropy", u"the spectral entropy fell in the next"_s},
        {"exhausted", u"no image was left to take"_s},
        {"user", u"that was asked for"_s}};
    if (run.training.stop.reason == "identical") {
        return u"Every image of the pool is in the reference, so nothing was trained."_s;
    }
    if (run.training.stop.reason == "too_few") {
        return u"The pool has too few new images to train on, so each was judged by itself."_s;
    }
    return run.training.stop.reason.empty()
               ? QString()
               : u"Stopped after %1 %2: %3."_s.arg(
                     stepNoun(run), countText(run.training.stop.step),
                     reasons.value(run.training.stop.reason, stopReason(run)));
}

QString describeScale(const RunSummary& run)
{
    QStringList sentences;
    if (run.training.poolSample > 0) {
        sentences << u"It learned from a random %1 of the pool's images, and scored them all."_s
                         .arg(countText(run.training.poolSample));
    }
    if (run.training.referenceSample > 0) {
        sentences << u"It used a random %1 of the reference's images."_s.arg(
            countText(run.training.referenceSample));
    }
    if (run.training.approximate) {
        sentences << u"Neighbours came from an approximate index (FAISS IVF)."_s;
    }
    return sentences.join(u' ');
}

QString describeQuery(const RunSummary& run)
{
    const QString picks =
        countText(run.pickCount, run.isDrift() ? u"reference image"_s : u"pick"_s);
    if (run.isSort()) {
        return u"%1 in %2"_s.arg(picks, classCountText(run.sort.classes.size()));
    }
    if (run.settings.words.isEmpty()) {
        return run.pickCount == 0 && !run.settings.detections.isEmpty()
                   ? u"a detector’s confidences"_s
                   : picks;
    }
    return u"the words “%1”%2"_s.arg(run.settings.words,
                                     run.pickCount == 0 ? QString() : u" and "_s + picks);
}

QString classCountText(qsizetype count)
{
    return countText(count) + (count == 1 ? u" class"_s : u" classes"_s);
}

QString describeDetail(const RunSummary& run)
{
    switch (run.detail) {
    case DetailOutcome::Patches:
        return u"It looked at the patches of each image, as well as the whole."_s;
    case DetailOutcome::LargePool:
        return u"It looked at whole images only, since the pool is too large to keep patches for. Small things may be missed."_s;
    case DetailOutcome::NoGain:
        return u"It looked at whole images only, since held-out picks ranked better that way."_s;
    default:
        return {};
    }
}

QString whyNoHeatMaps(const RunSummary& run)
{
    if (run.pickCount == 0) {
        return u"Heat maps are learned from picks, and this run had none."_s;
    }
    if (run.settings.encoder.detail == Detail::Whole) {
        return u"Heat maps come from patches, and this run had the detail whole. Set that to auto or patches, and run again."_s;
    }
    const QString reason = run.detail == DetailOutcome::SmallPictures
                               ? u"The images are too small to gain from them."_s
                               : describeDetail(run);
    return u"Heat maps come from patches, which this run did not look at. %1"_s.arg(
        reason.isEmpty() ? u"They need a frozen encoder, and in Find the method Dist-PU."_s
                         : reason + u" Set the detail to patches to get them."_s);
}

QString stepNoun(const RunSummary& run)
{
    if (run.settings.encoder.trainsNetwork()) {
        return u"epoch"_s;
    }
    return run.hasBanks() ? u"round"_s : u"step"_s;
}

QString sideName(Task task, Label side)
{
    return (side == Label::Positive ? QString() : u"un"_s) +
           (task == Task::Drift ? u"shifted"_s : u"wanted"_s);
}

QString describeGrouping(const RunSummary& run)
{
    const Grouping& grouping = run.grouping;
    if (grouping.by.isEmpty()) {
        return {};
    }
    QString by = GroupSources::parse(grouping.by + grouping.picksBy).text();
    if (by == "none"_L1) {
        return u"No groups: each image counts by itself."_s;
    }
    by.replace("file"_L1, "your list"_L1).replace(u'+', " and "_L1);
    const QString pool = u"Grouped by %1: the %2 has %3"_s.arg(
        by, run.applied ? u"batch"_s : u"pool"_s, countText(grouping.poolGroups, u"group"_s));
    if (grouping.pickGroups == 0) {
        return pool + u'.';
    }
    return (run.isDrift() ? u"%1, and the reference %2."_s : u"%1, and the picks come from %2."_s)
        .arg(pool, countText(grouping.pickGroups));
}

QString describeGroup(const QStringList& words)
{
    const QString text =
        words.isEmpty() ? u"no simple difference stands out"_s : words.join(u", "_s);
    return text.front().toUpper() + text.sliced(1);
}

} // namespace kindred
