#include "report/reportsummary.h"

#include "base/words.h"
#include "report/sharedpaths.h"
#include "report/sortreport.h"
#include "results/measures.h"
#include "results/runcompare.h"
#include "results/wording.h"

#include <QDir>
#include <Qt>

#include <cmath>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

struct Counts {
    qint64 scored = 0;
    qint64 predicted = 0;
};

QString quotedName(const QString& folder)
{
    return u"“%1”"_s.arg(QDir(folder).dirName());
}

/// Empty for a concept that was never named.
QString conceptOf(const Findings& findings)
{
    return findings.run.applied || isDefaultConceptName(findings.conceptName)
               ? QString()
               : findings.conceptName;
}

QString questionOf(const Findings& findings, const Counts& counts)
{
    const Run& run = findings.run;
    const QString pool =
        u"the %1 in %2"_s.arg(countText(counts.scored, u"image"_s), quotedName(findings.root()));
    if (run.isDrift()) {
        return u"%1 %2 shifted from a trusted reference of %3?"_s.arg(
            counts.scored == 1 ? u"Has"_s : u"Have"_s, pool, countText(run.pickCount, u"image"_s));
    }
    if (run.isSort()) {
        return u"Which of %1 belong to which of %2?"_s.arg(pool,
                                                           classCountText(run.sort.classes.size()));
    }
    if (run.applied) {
        return u"Which of %1 are what the model %2 looks for?"_s.arg(
            pool, quotedName(run.applied->model));
    }
    if (!run.settings.words.isEmpty() || run.pickCount == 0) {
        return u"Which of %1 fit %2?"_s.arg(pool, describeQuery(run));
    }
    const QString name = conceptOf(findings);
    return u"Which of %1 are like the %2%3?"_s.arg(pool, countText(run.pickCount, u"example"_s),
                                                   name.isEmpty() ? QString()
                                                                  : u" of “%1”"_s.arg(name));
}

void answerDrift(const Run& run, const Counts& counts, ReportSummary& summary)
{
    const Verdict& verdict = run.driftResult().verdict;
    const QString p = pValueText(verdict.pValue);
    summary.figures
        << u"The model gives each image a score from 0 to 1, higher for shifted, and flags those from %1 upwards: here %2 of %3."_s
               .arg(QString::number(run.threshold, 'g', 3), countText(counts.predicted),
                    countText(counts.scored));
    summary.figures
        << u"An image is flagged if it is odder than all but %1 of the reference, whatever the verdict. On average that share of sound images is flagged too, and a whole group of them can be.%2"_s
               .arg(percentText(run.settings.falseFlags),
                    verdict.drift() || run.applied
                        ? u" The model also flags the images that its method counts as shifted."_s
                        : QString());
    const QString flagged =
        u" Flagged for a look: %1."_s.arg(countText(counts.predicted, u"image"_s));
    if (verdict.drift() && verdict.cause != Verdict::Cause::Test) {
        summary.answer = u"Yes. "_s + describeVerdict(run) + flagged;
        return;
    }
    if (verdict.answer == Verdict::Answer::TooFew) {
        summary.answer = describeVerdict(run) + flagged;
        return;
    }
    if (!run.driftResult().tested) {
        summary.answer = u"No: every one of them is in the reference."_s;
        return;
    }
    if (verdict.drift()) {
        summary.answer = u"Yes: about %1 of them have shifted, likely between %2 and %3."_s.arg(
            percentText(verdict.share.value), percentText(verdict.share.low),
            percentText(verdict.share.high));
        summary.limits
            << u"The share leaves out shifted images that look just like the reference, so it runs low on a faint shift. Its range covers sampling error only."_s
            << u"Shifted means different, not worse. A change in what the images show counts too."_s;
    } else {
        summary.answer =
            verdict.share.high > 0
                ? u"No drift was found. A shift in up to %1 of them is not ruled out."_s.arg(
                      percentText(verdict.share.high))
                : u"No drift was found."_s;
        summary.limits << u"A very faint shift can go unnoticed."_s;
    }
    summary.answer += flagged;
    if (!verdict.drift() && !run.applied && run.corrections.isEmpty()) {
        summary.limits
            << u"With no shift to learn from, the scores only say which images are least like the reference."_s;
    }
    summary.figures.prepend(
        u"The test gave %1. That is how often two sets from one source would differ this much by chance. Drift is reported at 0.05 or less, so up to one clean batch in twenty raises a false alarm."_s
            .arg(p));
}

QString howMany(const Run& run, const Counts& counts)
{
    const Prior& prior = run.prior;
    const auto images = [&](double share) {
        return countText(std::llround(share * static_cast<double>(counts.scored)));
    };
    if (run.applied || run.model.empty()) {
        return u"How many of those are right has not been measured."_s;
    }
    switch (prior.source) {
    case Prior::Source::Given:
        return u"The analyst put the share of such images at %1, so that has no range."_s.arg(
            percentText(prior.value));
    case Prior::Source::Assumed:
        return u"That rests on an assumed share of %1, as the examples allow no estimate."_s.arg(
            percentText(prior.value));
    default:
        return u"It estimates that about %1 in all are like the examples, likely between %2 and %3."_s
            .arg(images(prior.value), images(prior.low), images(prior.high));
    }
}

/// The figures of the open audit, or of one that ended on this very result.
std::optional<AuditFigures> auditOf(const Findings& findings)
{
    const Run& run = findings.run;
    const auto& ended = findings.endedAudit;
    if (!findings.audit.empty()) {
        return auditFigures(findings.audit, run.threshold);
    }
    return ended && ended->measured(run.id, run.threshold) ? std::optional(ended->figures)
                                                           : std::nullopt;
}

void answerWithoutAudit(const Findings& findings, const Counts& counts, ReportSummary& summary)
{
    const Run& run = findings.run;
    summary.answer += run.foundNothing() ? describeNothingFound(run) : howMany(run, counts);
    if (const auto& ended = findings.endedAudit) {
        const AuditFigures& audit = ended->figures;
        summary.figures
            << u"An audit of %1 ended on %2. It measured another result, a selection of %3 from run %4: %5 of those were right, and they were %6 of all that is wanted. %7"_s
                   .arg(countText(audit.checks, u"check"_s), ended->date.toString(Qt::ISODate),
                        countText(audit.inResult, u"image"_s), QString::number(ended->run),
                        describeShares(audit.precision), describeShares(audit.recall),
                        ended->leftOut)
                   .trimmed();
    }
    summary.limits
        << (counts.predicted > 0 && !run.foundNothing()
                ? u"No one has audited a random sample of this result. Some of the selected images will be wrong, and some wanted ones missed."_s
                : u"No one has audited a random sample of this result, so wanted images may have been missed."_s);
    if (run.prior.source == Prior::Source::Estimated && !run.foundNothing()) {
        summary.limits
            << u"The estimate rests on the examples and on the analyst’s answers. Wanted images that look like none of the examples are the likeliest to be missed."_s;
    }
}

void answerFind(const Findings& findings, const Counts& counts, ReportSummary& summary)
{
    const Run& run = findings.run;
    summary.answer = u"Kindred selects %1. "_s.arg(countText(counts.predicted, u"image"_s));
    summary.figures
        << u"The model gives each image a score from 0 to 1, higher for more alike. The selection is the images that score %1 or more, except where a person’s label says otherwise."_s
               .arg(QString::number(run.threshold, 'g', 3));
    const auto audit = auditOf(findings);
    if (!audit) {
        answerWithoutAudit(findings, counts, summary);
        return;
    }
    const QString leftOut =
        findings.audit.empty() ? findings.endedAudit->leftOut : findings.auditLeftOut;
    const QString those =
        leftOut.isEmpty()
            ? u"Of those"_s
            : leftOut + u" Of the %1 selected from the rest"_s.arg(countText(audit->inResult));
    summary.answer += u"%1, %2 are right, and %3 more were missed."_s.arg(
        those, describeShares(audit->precision), describeCount(audit->missed));
    summary.figures
        << u"A person checked %1, drawn at random from every range of scores. By that audit the selection holds %2 of all that is wanted%3. The ranges are 95% intervals."_s
               .arg(countText(audit->checks, u"image"_s), describeShares(audit->recall),
                    leftOut.isEmpty() ? QString() : u" among the images that it covers"_s);
}

/// The run's warnings, but for those that the answer repeats, an audit has overtaken, or only the
/// analyst needs.
QStringList limitsOf(const Findings& findings)
{
    const Run& run = findings.run;
    QStringList leftOut{u"nothing_found"_s, u"cache_limit"_s, u"not_saved"_s, u"no_backup"_s,
                        u"damaged_run"_s};
    if (auditOf(findings)) {
        leftOut << u"few_picks"_s;
    }
    const SharedPaths paths(findings);
    QStringList limits;
    for (qsizetype i = 0; i < run.warnings.size(); ++i) {
        if (!leftOut.contains(run.warningCodes.value(i))) {
            limits << paths.within(run.warnings[i]);
        }
    }
    return limits;
}

void addQuality(const Findings& findings, ReportSummary& summary)
{
    const QString side = sideName(findings.run.settings.task, Label::Positive);
    const QString meaning =
        u"That is the chance that a %1 image scores above one that is not: 0.5 is guessing, and 1 is perfect."_s
            .arg(side);
    if (const auto quality = measureRun(findings.run, findings.truth)) {
        summary.figures
            << u"Measured on %1 with known answers: %2 of those that reach the threshold are %3, and they are %4 of all that are. The AUC is %5. %6"_s
                   .arg(countText(quality->positives + quality->negatives, u"other image"_s),
                        percentText(quality->precision), side, percentText(quality->recall),
                        QString::number(quality->roc.auc, 'f', 3), meaning);
    } else if (const auto roc = estimatedRoc(findings.run); roc && !auditOf(findings)) {
        summary.figures
            << u"The AUC is estimated at %1. %2 It comes from examples that were held out of training, not from known answers."_s
                   .arg(describeAuc(*roc), meaning);
    }
}

QString sourceTitle(const EncoderChoice& encoder)
{
    if (encoder.isImported()) {
        return u"Imported features"_s;
    }
    return encoder.name == kNoEncoder ? u"Encoder"_s : u"Pretrained encoder"_s;
}

ReportSummary::Facts factsOf(const Findings& findings, const Counts& counts)
{
    const Run& run = findings.run;
    const RunSettings& settings = run.settings;
    const auto withOptions = [](const QString& name, const Settings& options) {
        return options.empty() ? name : u"%1 (%2)"_s.arg(name, describeSettings(options));
    };
    ReportSummary::Facts facts{
        {u"Images"_s,
         u"%1 in %2, with %3 skipped"_s.arg(countText(counts.scored), quotedName(findings.root()),
                                            countText(run.images.size() - counts.scored))},
        {u"Saved model"_s, run.applied ? quotedName(run.applied->model) : QString()},
        {u"Words"_s, settings.words},
        {u"Detections"_s, QFileInfo(settings.detections).fileName()},
        {run.isDrift() ? u"Reference images"_s : u"Examples"_s, countText(run.pickCount)},
        {u"Images marked as not %1"_s.arg(sideName(settings.task, Label::Positive)),
         run.negativeCount > 0 ? countText(run.negativeCount) : QString()},
        {u"Share wanted"_s,
         run.isDrift() || run.isSort() || run.applied || run.foundNothing() || auditOf(findings)
             ? QString()
             : describePrior(run.prior)},
        {u"Groups"_s, SharedPaths(findings).within(describeGrouping(run))},
        {u"Method"_s, withOptions(run.methodName(), settings.options)},
        {sourceTitle(settings.encoder),
         withOptions(portableName(settings.encoder), settings.encoder.settings)},
        {u"Detail"_s, describeDetail(run)},
        {u"Preparation"_s, settings.encoder.preparation.text()},
        {u"Arithmetic"_s,
         u"%1 on %2"_s.arg(run.featureKey.precision,
                           QString::fromUtf8(nameOf(settings.encoder.device)).toUpper())},
        {u"Seed"_s, QString::number(settings.seed)},
        {u"Date"_s, run.started.toUTC().toString(u"yyyy-MM-dd hh:mm 'UTC'"_s)}};
    facts.removeIf([](const auto& fact) { return fact.second.isEmpty(); });
    return facts;
}

} // namespace

ReportSummary summaryOf(const Findings& findings, const QString& note)
{
    const Run& run = findings.run;
    const Counts counts{run.images.size() - skippedIn(run).size(),
                        countPredicted(run, labelsOf(findings.marks))};
    const QString subject =
        run.isDrift()
            ? u"Drift"_s
            : (u"%1 %2"_s.arg(run.isSort() ? u"Sort"_s : u"Find"_s, conceptOf(findings))).trimmed();
    ReportSummary summary{.title = u"%1 in %2"_s.arg(subject, quotedName(findings.root())),
                          .question = questionOf(findings, counts),
                          .answer = {},
                          .note = note.trimmed(),
                          .facts = factsOf(findings, counts),
                          .limits = limitsOf(findings)};
    if (run.isSort()) {
        answerSort(findings, summary);
    } else {
        run.isDrift() ? answerDrift(run, counts, summary) : answerFind(findings, counts, summary);
        addQuality(findings, summary);
    }
    if (const auto audit = run.isDrift() ? auditOf(findings) : std::nullopt) {
        summary.figures
            << u"A person checked %1, drawn at random from every range of scores. By that audit, %2 of the flagged images have shifted, and %3 shifted ones were not flagged. The ranges are 95% intervals."_s
                   .arg(countText(audit->checks, u"image"_s), describeShares(audit->precision),
                        describeCount(audit->missed));
    }
    if (const QString scale = describeScale(run); !scale.isEmpty()) {
        summary.limits << scale;
    }
    (run.isCalibrated() ? summary.figures : summary.limits) << describeCalibration(run);
    return summary;
}

} // namespace kindred
