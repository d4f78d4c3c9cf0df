#include "findreport.h"

#include "console.h"

#include "base/locations.h"
#include "base/words.h"
#include "export/scores.h"

#include <QJsonArray>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

constexpr qsizetype kSuggestionsShown = 5;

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
            {u"precision"_s, quality.precision},
            {u"recall"_s, quality.recall},
            {u"f1"_s, quality.f1}};
}

void printSuggestions(const BatchFindOutcome& outcome)
{
    const Run& run = outcome.run;
    print(u"Best suggestions:"_s);
    qsizetype shown = 0;
    for (const qsizetype i : ranking(run)) {
        const RunImage& image = run.images[i];
        if (image.problem.isEmpty() && !image.picked && shown++ < kSuggestionsShown) {
            print(u"  %1  %2"_s.arg(fixed(scoreOf(run.logits[i])),
                                    pathWithin(image.path, outcome.root)));
        }
    }
}

} // namespace

void printFind(const BatchFindOutcome& outcome, bool asJson)
{
    const Run& run = outcome.run;
    const auto skipped = skippedIn(run);
    const qint64 scored = run.images.size() - skipped.size();
    qint64 predicted = 0;
    for (qsizetype i = 0; i < run.images.size(); ++i) {
        predicted += run.images[i].problem.isEmpty() && isPredicted(run, i, outcome.labels) ? 1 : 0;
    }
    const double rate = static_cast<double>(predicted) / static_cast<double>(scored);
    const auto roc = estimatedRoc(run);
    QJsonObject json = reportFiles(scored, skipped, outcome.root);
    printWarnings(run.warnings);

    if (asJson) {
        json[u"method"_s] = run.settings.method;
        json[u"encoder"_s] = run.settings.encoder.name;
        json[u"device"_s] = QString::fromUtf8(nameOf(run.settings.encoder.device));
        json[u"seconds"_s] = run.seconds;
        json[u"training_seconds"_s] = run.trainingSeconds;
        json[u"embedded"_s] = run.embedded;
        json[u"picks"_s] = run.picks.size();
        json[u"prior"_s] = run.prior.value;
        json[u"prior_low"_s] = run.prior.low;
        json[u"prior_high"_s] = run.prior.high;
        json[u"prior_source"_s] = nameOf(run.prior.source);
        json[u"positive_rate"_s] = rate;
        json[u"estimated_auc"_s] = roc ? QJsonValue(roc->auc) : QJsonValue();
        json[u"measured"_s] = outcome.quality ? QJsonValue(toJson(*outcome.quality)) : QJsonValue();
        json[u"ending"_s] = nameOf(run.ending);
        json[u"warnings"_s] = QJsonArray::fromStringList(run.warnings);
        print(json);
        return;
    }
    print(u"Found %1: %2 scored, %3 skipped, %4 newly embedded."_s.arg(
        countText(run.images.size(), u"image"_s), countText(scored), countText(skipped.size()),
        countText(run.embedded)));
    print(u"Ran %1 on %2 from %3 in %4 s, of which %5 s was training."_s.arg(
        run.settings.method, run.settings.encoder.name, countText(run.picks.size(), u"pick"_s),
        fixed(run.seconds, 1), fixed(run.trainingSeconds, 1)));
    print(u"Prior: %1."_s.arg(describePrior(run.prior)));
    print(u"Predicted positive: %1 (%2)."_s.arg(countText(predicted), percentText(rate)));
    if (roc) {
        print(u"Estimated from held-out picks: AUC %1."_s.arg(fixed(roc->auc, 2)));
    }
    if (const auto& quality = outcome.quality) {
        print(u"Measured on %1, picks aside: AP %2, AUC %3, precision %4, recall %5, F1 %6."_s.arg(
            countText(quality->positives + quality->negatives, u"labelled image"_s),
            fixed(quality->averagePrecision), fixed(quality->roc.auc), fixed(quality->precision),
            fixed(quality->recall), fixed(quality->f1)));
    }
    printSuggestions(outcome);
}

} // namespace kindred
