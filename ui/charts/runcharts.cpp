#include "ui/charts/runcharts.h"

#include "results/measures.h"
#include "results/wording.h"

#include <QFileInfo>
#include <Qt>

using namespace Qt::StringLiterals;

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
    ChartData chart{find ? u"Positive rate"_s : u"Shifted rate"_s,
                    u"The share of images that a run calls %1, beside the prior."_s.arg(
                        sideName(task, Label::Positive))};
    if (run == nullptr || run->curve(kPositiveRate).steps.isEmpty()) {
        return chart;
    }
    const QList<double> percent = scaled(run->curve(kPositiveRate).values, 100);
    const double prior = 100 * run->prior.value;
    chart.yLabel = u"% of pool"_s;
    setStepAxis(*run, chart);
    chart.y = {0, std::min(100.0, 1.6 * std::max(highest(percent), 100 * run->prior.high))};
    chart.lines = {{u"predicted"_s, run->curve(kPositiveRate).steps, percent},
                   {u"prior, "_s + nameOf(run->prior.source),
                    {chart.x.low, chart.x.high},
                    {prior, prior},
                    Line::Kind::Guide}};
    chart.band = {100 * run->prior.low, 100 * run->prior.high};
    return chart;
}

ChartData lossChart(const Run* run)
{
    ChartData chart{u"Loss terms"_s, u"The parts of the objective, step by step."_s};
    if (run == nullptr) {
        return chart;
    }
    chart.placeholder = u"This method has no loss."_s;
    setStepAxis(*run, chart);
    chart.y.high = 0.01;
    for (const Series& series : run->training.losses) {
        chart.lines << Line{series.name, series.steps, series.values};
        // Leaves room for the legend.
        chart.y.high = std::max(chart.y.high, 1.9 * highest(series.values));
        chart.y.low = std::min(chart.y.low, 1.1 * std::ranges::min(series.values));
    }
    return chart;
}

ChartData entropyChart(const Run* run, Task task)
{
    // A method's negatives are what is unlike its examples.
    const QString side = sideName(task, task == Task::Drift ? Label::Positive : Label::Negative);
    ChartData chart{u"Spectral entropy"_s,
                    u"How varied the %1 bank is, round by round."_s.arg(side)};
    if (run == nullptr || run->curve(kSpectralEntropy).steps.isEmpty()) {
        return chart;
    }
    const auto [low, high] = std::ranges::minmax(run->curve(kSpectralEntropy).values);
    const double margin = std::max(0.05, 0.1 * (high - low));
    setStepAxis(*run, chart);
    chart.yLabel = side + u" bank"_s;
    chart.y = {low - 2 * margin, high + margin};
    chart.lines = {{{}, run->curve(kSpectralEntropy).steps, run->curve(kSpectralEntropy).values}};
    return chart;
}

ChartData bankChart(const Run* run)
{
    ChartData chart{u"Bank sizes"_s, u"How many images have each pseudo-label."_s, {}, u"images"_s};
    if (run == nullptr || !run->hasBanks()) {
        return chart;
    }
    setStepAxis(*run, chart);
    chart.legend = Qt::AlignTop | Qt::AlignLeft;
    for (const auto& [side, series] : {std::pair{Label::Positive, run->curve(kPositiveBank)},
                                       {Label::Negative, run->curve(kNegativeBank)}}) {
        chart.lines << Line{sideName(run->settings.task, side), series.steps, series.values};
        chart.y.high = std::max(chart.y.high, 1.35 * highest(series.values));
    }
    return chart;
}

ChartData rocChart(const Run* run, Task task, const Labels& truth,
                   const std::optional<Roc>& audited)
{
    const bool find = task == Task::Find;
    ChartData chart{u"ROC"_s,
                    u"Estimated from held-out examples, or measured by an audit or the truth."_s,
                    find ? u"false positive rate"_s : u"unshifted flagged"_s,
                    find ? u"true positive rate"_s : u"shifted found"_s,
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
        chart.placeholder = whyNoRoc(*run) + (run->isDrift() ? u" A truth measures it."_s
                                                             : u" An audit measures it."_s);
        if (run->isDrift() && !run->driftResult().verdict.drift()) {
            chart.placeholder = u"There is none where no drift is found."_s;
        } else if (run->model.empty() && !run->settings.encoder.trainsNetwork()) {
            chart.placeholder = u"It may follow when training ends."_s;
        }
        if (run->foundNothing()) {
            chart.placeholder = u"There is none where nothing is found."_s;
        }
        if (run->applied) {
            chart.placeholder = u"For a saved model it takes an audit or a truth."_s;
        }
        return chart;
    }
    chart.title = quality || audited ? u"ROC, measured"_s : u"ROC, estimated"_s;
    chart.legend = Qt::AlignBottom | Qt::AlignRight;
    chart.lines = {{u"AUC "_s + QString::number(roc->auc, 'f', quality ? 3 : 2) +
                        (audited && !quality ? u", by audit"_s : QString()),
                    toList(roc->falsePositiveRate), toList(roc->truePositiveRate)},
                   {{}, {0, 1}, {0, 1}, Line::Kind::Guide}};
    if (band) {
        Line& line = chart.lines.first();
        line.name = u"AUC "_s + describeAuc(*band);
        line.low = toList(band->low);
        line.high = toList(band->high);
    }
    return chart;
}

ChartData histogramChart(const Run* run, Task task)
{
    constexpr int kBins = 25;
    ChartData chart{u"Scores"_s, u"How many images have each score."_s,
                    u"score for “%1”"_s.arg(sideName(task, Label::Positive)), u"images"_s};
    if (run == nullptr) {
        return chart;
    }
    if (run->sort.focus >= 0) {
        chart.xLabel = u"score for “%1”"_s.arg(run->sort.classes[run->sort.focus].name);
    }
    if (run->isCalibrated()) {
        chart.title = u"Scores, calibrated"_s;
    }
    const std::vector<double> counts = scoreHistogram(run->logits, kBins);
    chart.bars = {counts.begin(), counts.end()};
    chart.y = {0.7, 2 * highest(chart.bars)};
    chart.lines = {{u"threshold"_s,
                    {run->threshold, run->threshold},
                    {chart.y.low, chart.y.high},
                    Line::Kind::Guide}};
    return chart;
}

ChartData batchChart(const Run* run, const QList<RunSummary>& batches)
{
    ChartData chart{u"Shifted share by batch"_s, {}, {}, u"% of batch"_s};
    double top = 10;
    for (const RunSummary& batch : batches) {
        const Verdict& verdict = batch.driftResult().verdict;
        const bool untested = verdict.answer == Verdict::Answer::TooFew;
        chart.points << ChartData::Point{QFileInfo(batch.poolFolder).fileName(),
                                         100 * verdict.share.value,
                                         100 * verdict.share.low,
                                         100 * verdict.share.high,
                                         untested ? u"not checked: too few"_s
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
    chart.legend = Qt::AlignTop | Qt::AlignLeft;
    return chart;
}

ChartData rocOverlay(const QList<NamedRun>& runs, Task task)
{
    ChartData chart = rocChart(nullptr, task, {}, {});
    chart.title = u"ROC, estimated"_s;
    chart.placeholder = u"Each method’s curve, from the examples that it was not shown."_s;
    chart.legend = Qt::AlignBottom | Qt::AlignRight;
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
    // The legend stands to the right of the curves.
    chart.x = {-2, 135};
    chart.xLabel = u"% of training"_s;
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
        return u"An estimate takes %1 held-out examples. A network holds out a tenth, from 30 on."_s
            .arg(kMinPicksToHoldOut);
    }
    if (run.isDrift()) {
        return u"The reference and the shifted share are too small for an estimate."_s;
    }

    return u"An estimate takes picks from %1 groups that no queue offered, and that rank better than chance."_s
        .arg(kMinPicksToHoldOut);
}

} // namespace kindred
