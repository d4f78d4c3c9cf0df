#include "results/wording.h"

#include "base/translation.h"
#include "base/words.h"
#include "results/groups.h"

#include <Qt>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

QString describeSize(const SetSize& size)
{
    const QString images = countText(size.images, tr("distinct image"));
    return size.groups < size.images ? images + tr(" in ") + countText(size.groups, tr("group"))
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
    return tr(": the %1 has %2, and the reference %3. Ruling out drift takes %4.")
        .arg(pool, describeSize(verdict.pool), describeSize(verdict.reference),
             fewImages ? countText(kMinToClear, tr("image")) +
                             (grouped ? tr(" in each, from several groups") : tr(" in each"))
                       : tr("more groups"));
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
        return tr("not known, and assumed to be ") + percentText(prior.value);
    }
    const QString range =
        prior.source == Prior::Source::Estimated || prior.source == Prior::Source::Sampled
            ? tr("; %1 to %2").arg(percentText(prior.low), percentText(prior.high))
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
               ? tr("Most of that shift is slight, as between two days or two cameras. Odd by "
                    "themselves: %1.")
                     .arg(countText(odd, tr("image")))
               : QString();
}

QString describeVerdict(const RunSummary& run)
{
    const Verdict& verdict = run.driftResult().verdict;
    const QString p = pValueText(verdict.pValue);
    const Prior& share = verdict.share;
    const QString pool = run.applied ? tr("batch") : tr("pool");
    if (verdict.cause == Verdict::Cause::Blank) {
        return tr("Drift found: the camera looks covered or dead, as %1 of the %2 show nothing.")
            .arg(countText(verdict.frozen, tr("file")), pool);
    }
    if (verdict.frozen > 0) {
        return tr("Drift found: the camera looks frozen, as %1 of the %2 show one and the same "
                  "picture.")
            .arg(countText(verdict.frozen, tr("file")), pool);
    }
    if (verdict.drift()) {
        return tr("Drift found: about %1 of the %5 is shifted (%2 to %3; %4).")
            .arg(percentText(share.value), percentText(share.low), percentText(share.high),
                 verdict.cause == Verdict::Cause::Outlying ? tr("far outside the reference") : p,
                 pool);
    }
    if (verdict.answer == Verdict::Answer::TooFew) {
        return tr("Too few images to tell") + whyTooFew(verdict, pool);
    }
    return tr("No drift found (%1).").arg(p);
}

QString describeNothingFound(const RunSummary& run)
{
    if (!run.foundNothing()) {
        return {};
    }
    return run.cut()->finding == Cut::Finding::Absent
               ? tr("Nothing like this was found: no other image comes as near to the picks as "
                    "they do to each other.")
               : tr("Nothing like this was found: the picks have no more in common than any images "
                    "of the pool.");
}

QString describeCalibration(const RunSummary& run)
{
    return run.isCalibrated() ? tr("Scores are calibrated on %1: of the images that score 0.8, "
                                   "about eight in ten should be wanted.")
                                    .arg(countText(run.cut()->answers, tr("answer")))
                              : tr("Scores put images in order. They are not probabilities: 0.9 "
                                   "does not mean nine chances in ten.");
}

QString describeShares(const Interval& share)
{
    return tr("%1% (%2% to %3%)")
        .arg(std::round(100 * share.value))
        .arg(std::floor(100 * share.low + 1e-9))
        .arg(std::ceil(100 * share.high - 1e-9));
}

QString describeCount(const Interval& count)
{
    return tr("about %1 (%2)").arg(countText(std::llround(count.value)), describeRange(count));
}

QString describeRange(const Interval& count)
{
    return tr("%1 to %2")
        .arg(countText(std::llround(count.low)), countText(std::llround(count.high)));
}

QString stopReason(const RunSummary& run)
{
    return run.training.stop.reason.empty() ? nameOf(run.training.ending)
                                            : QString::fromStdString(run.training.stop.reason);
}

QString describeStop(const RunSummary& run)
{
    static const QMap<std::string, QString> reasons{
        {"share", tr("each side has its expected share of the images")},
        {"entropy", tr("the spectral entropy fell in the next")},
        {"exhausted", tr("no image was left to take")},
        {"user", tr("that was asked for")}};
    if (run.training.stop.reason == "identical") {
        return tr("Every image of the pool is in the reference, so nothing was trained.");
    }
    if (run.training.stop.reason == "too_few") {
        return tr("The pool has too few new images to train on, so each was judged by itself.");
    }
    return run.training.stop.reason.empty()
               ? QString()
               : tr("Stopped after %1 %2: %3.")
                     .arg(stepNoun(run), countText(run.training.stop.step),
                          reasons.value(run.training.stop.reason, stopReason(run)));
}

QString describeScale(const RunSummary& run)
{
    QStringList sentences;
    if (run.training.poolSample > 0) {
        sentences << tr("It learned from a random %1 of the pool's images, and scored them all.")
                         .arg(countText(run.training.poolSample));
    }
    if (run.training.referenceSample > 0) {
        sentences << tr("It used a random %1 of the reference's images.")
                         .arg(countText(run.training.referenceSample));
    }
    if (run.training.approximate) {
        sentences << tr("Neighbors came from an approximate index (FAISS IVF).");
    }
    return sentences.join(u' ');
}

QString describeQuery(const RunSummary& run)
{
    const QString picks =
        countText(run.pickCount, run.isDrift() ? tr("reference image") : tr("pick"));
    if (run.isSort()) {
        return tr("%1 in %2").arg(picks, classCountText(run.sort.classes.size()));
    }
    if (run.settings.words.isEmpty()) {
        return run.pickCount == 0 && !run.settings.detections.isEmpty()
                   ? tr("a detector’s confidences")
                   : picks;
    }
    return tr("the words “%1”%2")
        .arg(run.settings.words, run.pickCount == 0 ? QString() : tr(" and ") + picks);
}

QString classCountText(qsizetype count)
{
    return countText(count) + (count == 1 ? tr(" class") : tr(" classes"));
}

QString describeDetail(const RunSummary& run)
{
    switch (run.detail) {
    case DetailOutcome::Patches:
        return tr("It looked at the patches of each image, as well as the whole.");
    case DetailOutcome::LargePool:
        return tr("It looked at whole images only, since the pool is too large to keep patches "
                  "for. Small things may be missed.");
    case DetailOutcome::NoGain:
        return tr("It looked at whole images only, since held-out picks ranked better that way.");
    default:
        return {};
    }
}

QString whyNoHeatMaps(const RunSummary& run)
{
    if (run.pickCount == 0) {
        return tr("Heat maps are learned from picks, and this run had none.");
    }
    if (run.settings.encoder.detail == Detail::Whole) {
        return tr("Heat maps come from patches, and this run had the detail whole. Set that to "
                  "auto or patches, and run again.");
    }
    const QString reason = run.detail == DetailOutcome::SmallPictures
                               ? tr("The images are too small to gain from them.")
                               : describeDetail(run);
    return tr("Heat maps come from patches, which this run did not look at. %1")
        .arg(reason.isEmpty() ? tr("They need a frozen encoder, and in Find the method Dist-PU.")
                              : reason + tr(" Set the detail to patches to get them."));
}

QString stepNoun(const RunSummary& run)
{
    if (run.settings.encoder.trainsNetwork()) {
        return tr("epoch");
    }
    return run.hasBanks() ? tr("round") : tr("step");
}

QString sideName(Task task, Label side)
{
    if (side == Label::Positive) {
        return task == Task::Drift ? tr("shifted") : tr("wanted");
    }
    return task == Task::Drift ? tr("unshifted") : tr("unwanted");
}

QString describeGrouping(const RunSummary& run)
{
    const Grouping& grouping = run.grouping;
    if (grouping.by.isEmpty()) {
        return {};
    }
    QString by = GroupSources::parse(grouping.by + grouping.picksBy).text();
    if (by == "none"_L1) {
        return tr("No groups: each image counts by itself.");
    }
    by.replace("file"_L1, "your list"_L1).replace(u'+', " and "_L1);
    const QString pool = tr("Grouped by %1: the %2 has %3")
                             .arg(by, run.applied ? tr("batch") : tr("pool"),
                                  countText(grouping.poolGroups, tr("group")));
    if (grouping.pickGroups == 0) {
        return pool + u'.';
    }
    return (run.isDrift() ? tr("%1, and the reference %2.") : tr("%1, and the picks come from %2."))
        .arg(pool, countText(grouping.pickGroups));
}

QString describeGroup(const QStringList& words)
{
    const QString text =
        words.isEmpty() ? tr("no simple difference stands out") : words.join(u", "_s);
    return text.front().toUpper() + text.sliced(1);
}

} // namespace kindred
