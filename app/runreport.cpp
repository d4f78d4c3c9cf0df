#include "runreport.h"

#include "console.h"
#include "platform/paths.h"
#include "results/groups.h"
#include "results/measures.h"
#include "results/predictions.h"
#include "results/slices.h"
#include "results/wording.h"

#include "base/words.h"
#include "sortsummary.h"

#include <QJsonArray>
#include <Qt>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

constexpr qsizetype kBestShown = 5;
constexpr qsizetype kExamplesShown = 3;
constexpr qsizetype kSlicesShown = 6;

QString fixed(double value, int decimals = 3)
{
    return QString::number(value, 'f', decimals);
}

QJsonObject toJson(const Quality& quality)
{
    return {{u"images"_s, qint64{quality.positives + quality.negatives}},
            {u"positives"_s, qint64{quality.positives}},
            {u"ap"_s, quality.averagePrecision},
            {u"auc"_s, quality.roc.auc},
            {u"fpr95"_s, falseRateAt(quality.roc, 0.95)},
            {u"precision"_s, quality.precision},
            {u"recall"_s, quality.recall},
            {u"f1"_s, quality.f1}};
}

void addBest(const BatchOutcome& outcome, RunReport& report)
{
    const Run& run = outcome.findings.run;
    report.text += run.isDrift() ? u"\nMost shifted:"_s : u"\nBest suggestions:"_s;
    qsizetype shown = 0;
    for (const ImageIndex i : ranking(run)) {
        const RunImage& image = run.images[i];
        if (image.problem.isEmpty() && !image.picked && shown++ < kBestShown) {
            report.text +=
                u"\n  %1  %2"_s.arg(fixed(scoreOf(run.logits[i])),
                                    pathWithin(image.item, outcome.findings.run.poolFolder));
        }
    }
}

void addPrior(const Run& run, RunReport& report)
{
    report.json[u"words"_s] = run.settings.words.isEmpty() ? QJsonValue() : run.settings.words;
    report.json[u"picks"_s] = run.pickCount;
    report.json[u"prior"_s] = run.prior.value;
    report.json[u"prior_low"_s] = run.prior.low;
    report.json[u"prior_high"_s] = run.prior.high;
    report.json[u"prior_source"_s] = nameOf(run.prior.source);
    report.json[u"pick_groups"_s] = run.grouping.pickGroups;
    report.json[u"finding"_s] = nameOf(run.cut() ? run.cut()->finding : Cut::Finding::Found);
    report.json[u"calibrated"_s] = run.isCalibrated();
    // A detector's confidences alone rest on no prior.
    if (run.pickCount > 0 || !run.settings.words.isEmpty() || run.settings.detections.isEmpty()) {
        report.text += u'\n' + (run.foundNothing() ? describeNothingFound(run)
                                                   : u"Prior: %1."_s.arg(describePrior(run.prior)));
    }
    if (run.isCalibrated()) {
        report.text += u'\n' + describeCalibration(run);
    }
}

void addVerdict(const Run& run, RunReport& report)
{
    const Verdict& verdict = run.driftResult().verdict;
    QJsonObject& json = report.json;
    json[u"reference"_s] = run.pickCount;
    json[u"drift"_s] = verdict.drift();
    json[u"verdict"_s] = nameOf(verdict.answer);
    json[u"p_value"_s] = verdict.pValue;
    json[u"cause"_s] = verdict.drift() ? nameOf(verdict.cause) : QJsonValue();
    json[u"frozen"_s] = qint64{verdict.frozen};
    json[u"false_flags"_s] = run.settings.falseFlags;
    json[u"reference_groups"_s] = run.grouping.pickGroups;
    json[u"shifted_share"_s] = verdict.share.value;
    json[u"shifted_share_low"_s] = verdict.share.low;
    json[u"shifted_share_high"_s] = verdict.share.high;
    json[u"in_both"_s] = run.driftResult().inBoth;
    json[u"duplicates"_s] = run.driftResult().duplicates;
    json[u"near_copies"_s] = qint64{verdict.nearCopies};
    report.text += u'\n' + (describeVerdict(run) + u' ' + describeFewOdd(run)).trimmed();
}

void addGroups(const BatchOutcome& outcome, RunReport& report)
{
    const Run& run = outcome.findings.run;
    QJsonArray groups;
    for (qsizetype group = 0; group < run.driftResult().groups.size(); ++group) {
        const ImageIndices members = membersOf(run, group);
        QStringList examples;
        for (const ImageIndex i : spreadOver(members, kExamplesShown)) {
            examples << pathWithin(run.images[i].item, outcome.findings.run.poolFolder);
        }
        const QStringList& words = run.driftResult().groups[group];
        groups << QJsonObject{{u"images"_s, members.size()},
                              {u"words"_s, QJsonArray::fromStringList(words)},
                              {u"examples"_s, QJsonArray::fromStringList(examples)}};
        report.text += u"%1\n  %2: %3, such as %4"_s.arg(
            group == 0 ? u"\nHow it shifted:"_s : QString(), describeGroup(words),
            countText(members.size(), u"image"_s), examples.join(u", "_s));
    }
    report.json[u"groups"_s] = groups;
}

void addSlices(const QString& by, QList<Slice> slices, RunReport& report)
{
    QJsonArray rows;
    for (const Slice& slice : std::as_const(slices)) {
        QJsonObject row{
            {u"name"_s, slice.name}, {u"images"_s, slice.images}, {u"shifted"_s, slice.shifted}};
        if (by == "date"_L1) {
            row[u"file_times"_s] = slice.fileTimes;
        }
        rows << row;
    }
    report.json[u"by_"_s + by] = rows;
    std::ranges::stable_sort(slices, std::greater(), &Slice::share);
    if (slices.size() > 1 && slices.first().shifted > 0) {
        report.text += u"\nFlagged by %1%2:"_s.arg(
            by, slices.size() > kSlicesShown ? u", highest first"_s : QString());
        for (const Slice& slice : slices.mid(0, kSlicesShown)) {
            report.text += u"\n  %1 of %2  %3"_s.arg(percentText(slice.share()).rightJustified(5),
                                                     countText(slice.images), slice.title());
        }
    }
}

void addQuality(const BatchOutcome& outcome, RunReport& report)
{
    const auto roc = estimatedRoc(outcome.findings.run);
    const auto& quality = outcome.quality;
    report.json[u"estimated_auc"_s] = roc ? QJsonValue(roc->roc.auc) : QJsonValue();
    report.json[u"estimated_auc_low"_s] = roc ? QJsonValue(roc->aucLow) : QJsonValue();
    report.json[u"estimated_auc_high"_s] = roc ? QJsonValue(roc->aucHigh) : QJsonValue();
    report.json[u"measured"_s] = quality ? QJsonValue(toJson(*quality)) : QJsonValue();
    if (roc) {
        report.text += u"\nEstimated from held-out examples: AUC %1."_s.arg(describeAuc(*roc));
    }
    if (quality) {
        report.text += u"\nMeasured on %1: AP %2, AUC %3, precision %4, recall %5, F1 %6."_s.arg(
            countText(quality->positives + quality->negatives, u"other labelled image"_s),
            fixed(quality->averagePrecision), fixed(quality->roc.auc), fixed(quality->precision),
            fixed(quality->recall), fixed(quality->f1));
    }
}

RunReport opening(const BatchOutcome& outcome)
{
    const Run& run = outcome.findings.run;
    const auto skipped = skippedIn(run);
    const qint64 scored = run.images.size() - skipped.size();
    QJsonObject json = reportFiles(scored, skipped, run.passedOver, run.poolFolder);
    json[u"method"_s] = run.methodName();
    json[u"encoder"_s] = run.settings.encoder.name;
    json[u"device"_s] = QString::fromUtf8(nameOf(run.settings.encoder.device));
    addKeys(json, run.settings.encoder.preparation.toJson());
    json[u"seconds"_s] = run.seconds;
    json[u"embedded"_s] = run.embedded;
    json[u"detail"_s] = nameOf(run.detail);
    json[u"threshold"_s] = run.threshold;
    json[u"approximate_neighbors"_s] = run.training.approximate;
    json[u"warnings"_s] = QJsonArray::fromStringList(run.warnings);
    json[u"warning_codes"_s] = QJsonArray::fromStringList(run.warningCodes);
    json[u"group_by"_s] = GroupSources::parse(run.grouping.by + run.grouping.picksBy).text();
    json[u"pool_groups"_s] = run.grouping.poolGroups;
    QStringList lines{u"Found %1: %2 scored, %3 skipped. Newly embedded: %4."_s.arg(
                          countText(run.images.size(), u"image"_s), countText(scored),
                          countText(skipped.size()), countText(run.embedded)),
                      run.passedOver.text()};
    const QString model =
        u"%1 on %2 from %3"_s.arg(run.pickCount == 0 ? u"a search"_s : run.methodName(),
                                  run.settings.encoder.name, describeQuery(run));
    if (run.applied) {
        json[u"task"_s] = run.taskName();
        if (!run.isDrift()) {
            json[u"held_back"_s] = run.findResult().heldBack;
        }
        lines << u"Applied a saved model, %1, in %2 s."_s.arg(model, fixed(run.seconds, 1));
    } else {
        json[u"training_seconds"_s] = run.training.seconds;
        json[u"iterations"_s] = run.training.stop.step;
        json[u"stop_reason"_s] = stopReason(run);
        json[u"ending"_s] = nameOf(run.training.ending);
        json[u"pool_sample"_s] =
            run.training.poolSample > 0 ? run.training.poolSample : QJsonValue();
        lines << u"Ran %1 in %2 s, of which %3 s was training."_s.arg(
                     model, fixed(run.seconds, 1), fixed(run.training.seconds, 1))
              << describeStop(run);
    }
    lines << run.settings.encoder.preparation.text() << describeGrouping(run) << describeDetail(run)
          << describeScale(run);
    lines.removeAll(QString());
    return {lines.join(u'\n'), json};
}

/// For Find and Drift.
void addRanking(const BatchOutcome& outcome, RunReport& report)
{
    const Run& run = outcome.findings.run;
    if (run.isDrift()) {
        addVerdict(run, report);
    } else if (!run.applied) {
        addPrior(run, report);
    }

    const qint64 predicted = countPredicted(run, labelsOf(outcome.findings.marks));
    const double rate = static_cast<double>(predicted) / report.json[u"scored"_s].toDouble();
    report.json[u"positive_rate"_s] = rate;
    report.json[u"flagged"_s] = predicted;
    report.text += u"\nPredicted %1: %2 (%3)."_s.arg(sideName(run.settings.task, Label::Positive),
                                                     countText(predicted), percentText(rate));
    addQuality(outcome, report);
    if (run.isDrift()) {
        addGroups(outcome, report);
        addSlices(u"folder"_s, slicesByFolder(run, labelsOf(outcome.findings.marks)), report);
        addSlices(u"date"_s, slicesByDate(run, labelsOf(outcome.findings.marks)), report);
    }
    if (run.isDrift() ? predicted > 0 : !run.foundNothing()) {
        addBest(outcome, report);
    }
}

} // namespace

RunReport reportRun(const BatchOutcome& outcome)
{
    const Run& run = outcome.findings.run;
    RunReport report = opening(outcome);
    printWarnings(run.warnings);
    run.isSort() ? addSorting(outcome.findings, report) : addRanking(outcome, report);
    for (const QString& sentence : outcome.disclosures) {
        report.text += u'\n' + sentence;
    }
    report.json[u"disclosures"_s] = QJsonArray::fromStringList(outcome.disclosures);
    return report;
}

void printRun(const BatchOutcome& outcome, const Arguments& arguments)
{
    const RunReport report = reportRun(outcome);
    arguments.has(u"json"_s) ? print(report.json) : print(report.text);
}

} // namespace kindred
