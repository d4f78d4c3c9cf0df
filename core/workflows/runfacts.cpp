#include "workflows/runfacts.h"

#include "base/words.h"
#include "export/scores.h"

#include <cmath>

using namespace Qt::StringLiterals;

namespace kindred {

QStringList pathsOf(const QList<RunImage>& images)
{
    QStringList paths;
    std::ranges::transform(images, std::back_inserter(paths), &RunImage::path);
    return paths;
}

qint64 countPredicted(const Run& run, const Labels& labels)
{
    qint64 count = 0;
    for (qsizetype i = 0; i < run.images.size(); ++i) {
        count += run.images[i].problem.isEmpty() && isPredicted(run, i, labels) ? 1 : 0;
    }
    return count;
}

QMap<QString, QString> skippedIn(const Run& run)
{
    QMap<QString, QString> skipped;
    for (const RunImage& image : run.images) {
        if (!image.problem.isEmpty()) {
            skipped.insert(image.path, image.problem);
        }
    }
    return skipped;
}

std::optional<Quality> measureRun(const Run& run, const Labels& truth)
{
    std::vector<Label> known;
    for (const RunImage& image : run.images) {
        known.push_back(image.picked ? Label::None : truth.value(image.path, Label::None));
    }
    for (const Correction& correction : run.corrections) {
        if (isAnswer(correction.label)) {
            known[correction.row] = Label::None;
        }
    }
    return measure(run.logits, known, run.threshold);
}

std::optional<Roc> estimatedRoc(const Run& run)
{
    if (run.heldOutRanks.empty() || (run.shift && !run.shift->verdict.drift())) {
        return std::nullopt;
    }
    return run.shift ? mirrored(estimateRoc(run.heldOutRanks, 1 - run.prior.value))
                     : estimateRoc(run.heldOutRanks, run.prior.value);
}

QString describePrior(const Prior& prior)
{
    const QString range =
        prior.source == Prior::Source::Estimated || prior.source == Prior::Source::Sampled
            ? u"; %1 to %2"_s.arg(percentText(prior.low), percentText(prior.high))
            : QString();
    return u"%1 (%2%3)"_s.arg(shareText(prior.value), nameOf(prior.source), range);
}

QString describeVerdict(const Run& run)
{
    const Verdict& verdict = run.shift->verdict;
    const QString p = pValueText(verdict.pValue);
    const Prior& share = verdict.share;
    switch (verdict.answer) {
    case Verdict::Answer::Drift:
        return u"Drift found: about %1 of the %5 is shifted (%2 to %3; %4)."_s.arg(
            percentText(share.value), percentText(share.low), percentText(share.high), p,
            run.applied ? u"batch"_s : u"pool"_s);
    case Verdict::Answer::TooFew:
        if (!run.shift->tested) {
            return u"Too few images to tell, so no test was made."_s;
        }
        return u"Too few images to tell: no drift shows (%1), but ruling it out takes %2 in each "
               "set."_s.arg(p, countText(kFewestToClear));
    case Verdict::Answer::NoDrift:
        break;
    }
    return u"No drift found (%1)."_s.arg(p);
}

QString describeShares(const Interval& share)
{
    return u"%1% (%2% to %3%)"_s.arg(std::round(100 * share.value))
        .arg(std::floor(100 * share.low + 1e-9))
        .arg(std::ceil(100 * share.high - 1e-9));
}

QString describeCount(const Interval& count)
{
    return u"about %1 (%2 to %3)"_s.arg(countText(std::llround(count.value)),
                                        countText(std::llround(count.low)),
                                        countText(std::llround(count.high)));
}

QString stopReason(const Run& run)
{
    return run.stop.reason.empty() ? nameOf(run.ending) : QString::fromStdString(run.stop.reason);
}

QString describeStop(const Run& run)
{
    static const QMap<std::string, QString> reasons{
        {"share", u"the banks hold their share of the pool"_s},
        {"entropy", u"the spectral entropy fell in the next"_s},
        {"exhausted", u"no image was left to take"_s},
        {"user", u"that was asked for"_s}};
    if (run.stop.reason == "identical") {
        return u"Every image of the pool is in the reference, so nothing was trained."_s;
    }
    return run.stop.reason.empty()
               ? QString()
               : u"Stopped after %1 %2: %3."_s.arg(stepNoun(run), countText(run.stop.step),
                                                   reasons.value(run.stop.reason, stopReason(run)));
}

QString describeScale(const Run& run)
{
    QStringList sentences;
    if (run.poolSample > 0) {
        sentences << u"It learned from a random %1 of the pool's images, and scored them all."_s
                         .arg(countText(run.poolSample));
    }
    if (run.referenceSample > 0) {
        sentences << u"It used a random %1 of the reference's images."_s.arg(
            countText(run.referenceSample));
    }
    if (run.approximate) {
        sentences << u"Neighbours came from an approximate index (FAISS IVF)."_s;
    }
    return sentences.join(u' ');
}

QString stepNoun(const Run& run)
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

} // namespace kindred
