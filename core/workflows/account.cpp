#include "workflows/account.h"

#include "base/words.h"
#include "workflows/runcompare.h"
#include "workflows/runfacts.h"

#include <QDir>
#include <QRegularExpression>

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
    static const QRegularExpression unnamed(uR"(^Concept \d+$)"_s);
    return findings.run.applied || findings.conceptName.contains(unnamed) ? QString()
                                                                          : findings.conceptName;
}

QString questionOf(const Findings& findings, const Counts& counts)
{
    const Run& run = findings.run;
    const QString pool =
        u"the %1 in %2"_s.arg(countText(counts.scored, u"image"_s), quotedName(findings.root()));
    if (run.shift) {
        return u"Have %1 shifted from a trusted reference of %2?"_s.arg(
            pool, countText(run.pickCount, u"image"_s));
    }
    if (run.applied) {
        return u"Which of %1 are what the model %2 looks for?"_s.arg(
            pool, quotedName(run.applied->model));
    }
    const QString name = conceptOf(findings);
    return u"Which of %1 are like the %2%3?"_s.arg(pool, countText(run.pickCount, u"example"_s),
                                                   name.isEmpty() ? QString()
                                                                  : u" of “%1”"_s.arg(name));
}

void answerDrift(const Run& run, const Counts& counts, Account& account)
{
    const Verdict& verdict = run.shift->verdict;
    const QString p = pValueText(verdict.pValue);
    account.figures
        << u"The model gives each image a score from 0 to 1, higher for shifted, and flags those from %1 upwards: here %2 of %3."_s
               .arg(QString::number(run.threshold, 'g', 3), countText(counts.predicted),
                    countText(counts.scored));
    if (!run.shift->tested) {
        account.answer = verdict.answer == Verdict::Answer::TooFew
                             ? u"There are too few images to tell, so no test was made."_s
                             : u"No: every one of them is in the reference."_s;
        return;
    }
    switch (verdict.answer) {
    case Verdict::Answer::Drift:
        account.answer = u"Yes: about %1 of them have shifted, likely between %2 and %3."_s.arg(
            percentText(verdict.share.value), percentText(verdict.share.low),
            percentText(verdict.share.high));
        account.limits
            << u"The share leaves out shifted images that look just like the reference, so it runs low on a faint shift. Its range covers sampling error only."_s
            << u"Shifted means different, not worse. A change in what the images show counts too."_s;
        break;
    case Verdict::Answer::NoDrift:
        account.answer =
            verdict.share.high > 0
                ? u"No drift was found. A shift in up to %1 of them is not ruled out."_s.arg(
                      percentText(verdict.share.high))
                : u"No drift was found."_s;
        account.limits << u"A very faint shift can go unnoticed."_s;
        break;
    case Verdict::Answer::TooFew:
        account.answer =
            u"There are too few images to tell. No drift shows, but ruling it out takes %1 in each set."_s
                .arg(kFewestToClear);
        break;
    }
    if (!verdict.drift() && !run.applied) {
        account.limits
            << u"With no shift to learn from, the scores only say which images are least like the reference."_s;
    }
    account.figures.prepend(
        u"The test gave %1. That is how often two sets from one source would differ this much by chance. Drift is reported at 0.05 or less, so up to one clean batch in twenty raises a false alarm."_s
            .arg(p));
}

QString howMany(const Run& run, const Counts& counts)
{
    const Prior& prior = run.prior;
    const auto images = [&](double share) {
        return countText(std::llround(share * static_cast<double>(counts.scored)));
    };
    if (run.applied) {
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

void answerFind(const Findings& findings, const Counts& counts, Account& account)
{
    const Run& run = findings.run;
    account.answer = u"Kindred selects %1. "_s.arg(countText(counts.predicted, u"image"_s));
    account.figures
        << u"The model gives each image a score from 0 to 1, higher for more alike. The selection is the images that score %1 or more, except where a person’s label says otherwise."_s
               .arg(QString::number(run.threshold, 'g', 3));
    if (findings.audit.empty()) {
        account.answer += howMany(run, counts);
        account.limits
            << u"No one has audited a random sample of the result. Some of the selected images will be wrong, and some wanted ones missed."_s;
        if (run.prior.source == Prior::Source::Estimated) {
            account.limits
                << u"The estimate takes the examples for a random sample of what is wanted. From ten or so it can be off by a factor of two, and it runs low if they are the most typical ones."_s;
        }
        return;
    }
    const AuditFigures audit = auditFigures(findings.audit, run.threshold);
    account.answer += u"Of those, %1 are right, and %2 more were missed."_s.arg(
        describeShares(audit.precision), describeCount(audit.missed));
    account.figures
        << u"A person checked %1, drawn at random from every range of scores. By that audit the selection holds %2 of all that is wanted. The ranges are 95% intervals."_s
               .arg(countText(audit.checks, u"image"_s), describeShares(audit.recall));
}

void addQuality(const Findings& findings, Account& account)
{
    const QString side = sideName(findings.run.settings.task, Label::Positive);
    const QString meaning =
        u"That is the chance that a %1 image scores above one that is not: 0.5 is guessing, and 1 is perfect."_s
            .arg(side);
    if (const auto quality = measureRun(findings.run, findings.truth)) {
        account.figures
            << u"Measured on %1 with known answers: %2 of those that reach the threshold are %3, and they are %4 of all that are. The AUC is %5. %6"_s
                   .arg(countText(quality->positives + quality->negatives, u"other image"_s),
                        percentText(quality->precision), side, percentText(quality->recall),
                        QString::number(quality->roc.auc, 'f', 3), meaning);
    } else if (const auto roc = estimatedRoc(findings.run); roc && findings.audit.empty()) {
        account.figures
            << u"The AUC is estimated at %1. %2 It comes from examples that were held out of training, not from known answers, and tends to flatter."_s
                   .arg(QString::number(roc->auc, 'f', 2), meaning);
    }
}

Account::Facts factsOf(const Findings& findings, const Counts& counts)
{
    const Run& run = findings.run;
    const RunSettings& settings = run.settings;
    const auto withOptions = [](const QString& name, const Settings& options) {
        return options.empty() ? name : u"%1 (%2)"_s.arg(name, describeSettings(options));
    };
    Account::Facts facts{
        {u"Images"_s,
         u"%1 in %2, with %3 skipped"_s.arg(countText(counts.scored), quotedName(findings.root()),
                                            countText(run.images.size() - counts.scored))},
        {u"Saved model"_s, run.applied ? quotedName(run.applied->model) : QString()},
        {run.shift ? u"Reference images"_s : u"Examples"_s, countText(run.pickCount)},
        {u"Images marked as not %1"_s.arg(sideName(settings.task, Label::Positive)),
         run.negativeCount > 0 ? countText(run.negativeCount) : QString()},
        {u"Share wanted"_s, run.shift || run.applied ? QString() : describePrior(run.prior)},
        {u"Method"_s, withOptions(settings.method, settings.options)},
        {settings.encoder.name == kNoEncoder ? u"Encoder"_s : u"Pretrained encoder"_s,
         withOptions(portableName(settings.encoder), settings.encoder.settings)},
        {u"Preparation"_s, settings.encoder.preparation.text()},
        {u"Arithmetic"_s,
         u"%1 on %2"_s.arg(precisionIn(run.features),
                           QString::fromUtf8(nameOf(settings.encoder.device)).toUpper())},
        {u"Seed"_s, QString::number(settings.seed)},
        {u"Date"_s, run.started.toUTC().toString(u"yyyy-MM-dd hh:mm 'UTC'"_s)}};
    facts.removeIf([](const auto& fact) { return fact.second.isEmpty(); });
    return facts;
}

} // namespace

Account accountOf(const Findings& findings, const QString& note)
{
    const Run& run = findings.run;
    const Counts counts{run.images.size() - skippedIn(run).size(),
                        countPredicted(run, labelsOf(findings.marks))};
    const QString subject = run.shift ? u"Drift"_s : (u"Find "_s + conceptOf(findings)).trimmed();
    Account account{.title = u"%1 in %2"_s.arg(subject, quotedName(findings.root())),
                    .question = questionOf(findings, counts),
                    .answer = {},
                    .note = note.trimmed(),
                    .facts = factsOf(findings, counts),
                    .limits = run.warnings};
    run.shift ? answerDrift(run, counts, account) : answerFind(findings, counts, account);
    addQuality(findings, account);
    if (const QString scale = describeScale(run); !scale.isEmpty()) {
        account.limits << scale;
    }
    account.limits
        << u"Scores put images in order. They are not probabilities: 0.9 does not mean nine chances in ten."_s;
    return account;
}

} // namespace kindred
