#include "ui/charts/runcharts.h"

#include "base/translation.h"
#include "base/words.h"
#include "results/measures.h"
#include "results/wording.h"

#include <QFileInfo>
#include <Qt>
#include <QtMath>

namespace kindred {
namespace {

using Line = ChartData::Line;

double highest(const QList<double>& values)
{
    return values.isEmpty() ? 0 : std::ranges::max(values);
}

QList<double> toList(const std::vector<double>& values)
{
    return {values.begin(), values.end()};
}

QList<double> scaled(QList<double> values, double factor)
{
    for (double& value : values) {
        value *= factor;
    }
    return values;
}

void setStepAxis(const Run& run, ChartData& chart)
{
    const double last = std::max(1, run.training.lastStep);
    // Leaves room for the marks at either end.
    chart.x = {run.training.lastStep > 0 ? -0.03 * last : -1, 1.03 * last};
    chart.xLabel = stepNoun(run);
    if (!run.training.stop.reason.empty()) {
        chart.stop = run.training.stop.step;
    }
}

} // namespace

ChartData rateChart(const Run* run, Task task)
{
    const bool find = task == Task::Find;
    ChartData chart{
        find ? tr("Positive rate") : tr("Shifted rate"),
        tr("The share of images that a run calls %1, beside the share that is expected.")
            .arg(sideName(task, Label::Positive))};
    if (run == nullptr || run->curve(kPositiveRate).steps.isEmpty()) {
        return chart;
    }
    const QList<double> percent = scaled(run->curve(kPositiveRate).values, 100);
    const double prior = 100 * run->prior.value;
    chart.yLabel = tr("% of pool");
    setStepAxis(*run, chart);
    chart.y = {0, std::min(100.0, 1.6 * std::max(highest(percent), 100 * run->prior.high))};
    chart.lines = {
        {tr("predicted"), run->curve(kPositiveRate).steps, percent},
        {tr("expected share"), {chart.x.low, chart.x.high}, {prior, prior}, Line::Kind::Guide}};
    chart.reading =
        (find ? tr("The model calls %1 of the images %2, where %3 is expected.")
              : tr("The method takes %1 for %2, and expects %3. Odd images are flagged besides."))
            .arg(percentText(percent.last() / 100), sideName(task, Label::Positive),
                 percentText(run->prior.value));
    chart.band = {100 * run->prior.low, 100 * run->prior.high};
    return chart;
}

ChartData lossChart(const Run* run)
{
    ChartData chart{tr("Loss terms"), tr("The parts of the objective, step by step.")};
    if (run == nullptr) {
        return chart;
    }
    chart.placeholder = tr("This method has no loss.");
    setStepAxis(*run, chart);
    chart.y.high = 0.01;
    for (const Series& series : run->training.losses) {
        chart.lines << Line{series.name, series.steps, series.values};
        chart.y.high = std::max(chart.y.high, 1.1 * highest(series.values));
        chart.y.low = std::min(chart.y.low, 1.1 * std::ranges::min(series.values));
    }
    return chart;
}

ChartData entropyChart(const Run* run, Task task)
{
    // A method's negatives are what is unlike its examples.
    const QString side = sideName(task, task == Task::Drift ? Label::Positive : Label::Negative);
    ChartData chart{tr("Spectral entropy"),
                    tr("How varied the images taken for %1 are, round by round.").arg(side)};
    if (run == nullptr || run->curve(kSpectralEntropy).steps.isEmpty()) {
        return chart;
    }
    const auto [low, high] = std::ranges::minmax(run->curve(kSpectralEntropy).values);
    const double margin = std::max(0.05, 0.1 * (high - low));
    setStepAxis(*run, chart);
    chart.yLabel = tr("variety");
    const QList<double> values = run->curve(kSpectralEntropy).values;
    const double rise = values.last() - values.value(values.size() - 2, values.last());
    const QString trend = rise > 0 ? tr("more varied") : tr("less varied");
    chart.reading = tr("In round %1, the images taken for %2 became %3.")
                        .arg(countText(qRound(run->curve(kSpectralEntropy).steps.last())), side,
                             std::abs(rise) < 1e-4 ? tr("no more varied") : trend);
    if (values.size() == 1) {
        chart.reading = tr("This is how varied the first images taken for %1 are.").arg(side);
    }
    chart.y = {low - 2 * margin, high + margin};
    chart.lines = {{{}, run->curve(kSpectralEntropy).steps, run->curve(kSpectralEntropy).values}};
    return chart;
}

ChartData bankChart(const Run* run)
{
    ChartData chart{
        tr("Set sizes"), tr("How many images the method has put on each side."), {}, tr("images")};
    if (run == nullptr || !run->hasBanks()) {
        return chart;
    }
    setStepAxis(*run, chart);
    for (const auto& [side, series] : {std::pair{Label::Positive, run->curve(kPositiveBank)},
                                       {Label::Negative, run->curve(kNegativeBank)}}) {
        chart.lines << Line{sideName(run->settings.task, side), series.steps, series.values};
        chart.y.high = std::max(chart.y.high, 1.1 * highest(series.values));
    }
    return chart;
}

ChartData rocChart(const Run* run, Task task, const Labels& truth,
                   const std::optional<Roc>& audited)
{
    const bool find = task == Task::Find;
    ChartData chart{
        tr("ROC"),
        tr("How well the ranking tells the two kinds apart. It follows when the run ends."),
        find ? tr("false positive rate") : tr("unshifted flagged"),
        find ? tr("true positive rate") : tr("shifted found"),
        {-0.01, 1},
        {0, 1.03}};
    if (run == nullptr) {
        return chart;
    }
    const auto quality = truth.isEmpty() ? std::nullopt : measureRun(*run, truth);
    const auto band = quality || audited ? std::nullopt : estimatedRoc(*run);
    const auto roc = quality ? quality->roc : audited.or_else([&] {
        return band.transform([](const RocBand& estimate) { return estimate.roc; });
    });
    if (!roc) {
        chart.placeholder = whyNoRoc(*run) + tr(" The Check step measures it.");
        if (run->isDrift() && !run->driftResult().verdict.drift()) {
            chart.placeholder = tr("There is none where no drift is found.");
        } else if (run->model.empty() && !run->settings.encoder.trainsNetwork()) {
            chart.placeholder = tr("It may follow when training ends.");
        }
        if (run->foundNothing()) {
            chart.placeholder = tr("There is none where nothing is found.");
        }
        if (run->applied) {
            chart.placeholder = tr("For a saved model it takes the Check step, or known answers.");
        }
        return chart;
    }
    chart.title = quality || audited ? tr("ROC, measured") : tr("ROC, estimated");
    chart.lines = {{tr("AUC ") + QString::number(roc->auc, 'f', quality ? 3 : 2) +
                        (audited && !quality ? tr(", by audit") : QString()),
                    toList(roc->falsePositiveRate), toList(roc->truePositiveRate)},
                   {{}, {0, 1}, {0, 1}, Line::Kind::Guide}};
    chart.reading = (find ? tr("A wanted image scores above another in %1 of 100 pairs.")
                          : tr("A shifted image scores above another in %1 of 100 pairs."))
                        .arg(qFloor(100 * roc->auc));
    if (band) {
        Line& line = chart.lines.first();
        line.name = tr("AUC ") + describeAuc(*band);
        line.low = toList(band->low);
        line.high = toList(band->high);
    }
    return chart;
}

ChartData histogramChart(const Run* run, Task task)
{
    constexpr int kBins = 25;
    ChartData chart{tr("Scores"), tr("How many images have each score."),
                    tr("score for “%1”").arg(sideName(task, Label::Positive)), tr("images")};
    if (run == nullptr) {
        return chart;
    }
    if (run->sort.focus >= 0) {
        chart.xLabel = tr("score for “%1”").arg(run->sort.classes[run->sort.focus].name);
    }
    if (run->isCalibrated()) {
        chart.title = tr("Scores, calibrated");
    }
    const std::vector<double> counts = scoreHistogram(run->logits, kBins);
    chart.bars = {counts.begin(), counts.end()};
    const auto above = std::ranges::count_if(
        run->logits, [cut = logitOf(run->threshold)](float logit) { return logit >= cut; });
    chart.reading = tr("%1 of %2 reach the threshold.")
                        .arg(countText(above), countText(run->logits.size(), tr("image")));
    chart.y = {0.7, 2 * highest(chart.bars)};
    chart.lines = {{tr("threshold"),
                    {run->threshold, run->threshold},
                    {chart.y.low, chart.y.high},
                    Line::Kind::Guide}};
    return chart;
}

ChartData batchChart(const Run* run, const QList<RunSummary>& batches)
{
    ChartData chart{tr("Shifted share by batch"), {}, {}, tr("% of batch")};
    double top = 10;
    for (const RunSummary& batch : batches) {
        const Verdict& verdict = batch.driftResult().verdict;
        const bool untested = verdict.answer == Verdict::Answer::TooFew;
        chart.points << ChartData::Point{QFileInfo(batch.poolFolder).fileName(),
                                         100 * verdict.share.value,
                                         100 * verdict.share.low,
                                         100 * verdict.share.high,
                                         untested ? tr("not checked: too few")
                                                  : nameOf(verdict.answer).replace(u'_', u' '),
                                         verdict.drift(),
                                         untested};
        top = std::max(top, untested ? 0 : chart.points.last().high);
        if (batch.poolFolder == run->poolFolder) {
            chart.cursor = chart.points.size();
        }
    }
    chart.x = {0.4, static_cast<double>(batches.size()) + 0.6};
    chart.y = {-0.07 * top, 1.2 * top};
    return chart;
}

ChartData rocOverlay(const QList<NamedRun>& runs, Task task)
{
    ChartData chart = rocChart(nullptr, task, {}, {});
    chart.title = tr("ROC, estimated");
    chart.placeholder = tr("Each method’s curve, from the examples that it was not shown.");
    for (const auto& [name, run, chosen] : runs) {
        const Roc roc = estimatedRoc(*run).value_or(RocBand()).roc;
        chart.lines << Line{roc.truePositiveRate.empty() ? QString() : name,
                            toList(roc.falsePositiveRate), toList(roc.truePositiveRate),
                            chosen ? Line::Kind::Chosen : Line::Kind::Data};
    }
    if (std::ranges::all_of(chart.lines, &QString::isEmpty, &Line::name)) {
        chart.lines.clear();
    }
    return chart;
}

ChartData rateOverlay(const QList<NamedRun>& runs, Task task)
{
    constexpr qsizetype kMaxNamed = 6;
    ChartData chart = rateChart(runs.isEmpty() ? nullptr : runs.first().run, task);
    if (chart.lines.isEmpty()) {
        return chart;
    }
    chart.x = {-2, 102};
    chart.xLabel = tr("% of training");
    chart.stop.reset();
    chart.lines = {chart.lines.last()};
    chart.lines[0].x = {chart.x.low, chart.x.high};
    for (const auto& [name, run, chosen] : runs) {
        const Series& rate = run->curve(kPositiveRate);
        const double last = highest(rate.steps);
        chart.lines << Line{runs.size() <= kMaxNamed || chosen ? name : QString(),
                            last > 0 ? scaled(rate.steps, 100 / last) : QList{100.0},
                            scaled(rate.values, 100),
                            chosen ? Line::Kind::Chosen : Line::Kind::Data};
        chart.y.high = std::max(chart.y.high, 110 * rate.values.last());
    }
    return chart;
}

QString whyNoRoc(const Run& run)
{
    if (run.settings.encoder.trainsNetwork()) {
        return tr("An estimate takes %1 held-out examples. A network holds out a tenth, from 30 "
                  "on.")
            .arg(kMinPicksToHoldOut);
    }
    if (run.isDrift()) {
        return tr("The reference and the shifted share are too small for an estimate.");
    }

    return tr("An estimate takes picks from %1 groups that no queue offered, and that rank better "
              "than chance.")
        .arg(kMinPicksToHoldOut);
}

} // namespace kindred
