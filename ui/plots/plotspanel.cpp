#include "ui/plots/plotspanel.h"

#include "ui/plots/chart.h"

#include <QBoxLayout>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

using Line = ChartData::Line;

double highest(const QList<double>& values)
{
    return values.isEmpty() ? 0 : std::ranges::max(values);
}

ChartData rateChart(const Run* run)
{
    ChartData chart{u"Positive rate"_s,
                    u"The share of images that a run calls positive, beside the prior."_s};
    if (run == nullptr) {
        return chart;
    }
    QList<double> percent = run->positiveRate.values;
    for (double& value : percent) {
        value *= 100;
    }
    const double prior = 100 * run->prior.value;
    const bool given = run->prior.source == Prior::Source::Given;
    chart.xLabel = u"step"_s;
    chart.yLabel = u"% of pool"_s;
    chart.x = {run->lastStep > 0 ? 0.0 : -1.0, std::max(1.0, 1.0 * run->lastStep)};
    chart.y = {0, std::min(100.0, 1.6 * std::max(highest(percent), 100 * run->prior.high))};
    chart.lines = {{u"predicted"_s, run->positiveRate.steps, percent},
                   {given ? u"prior, given"_s : u"prior, with its range"_s,
                    {chart.x.low, chart.x.high},
                    {prior, prior},
                    Line::Kind::Guide}};
    chart.band = {100 * run->prior.low, 100 * run->prior.high};
    return chart;
}

ChartData lossChart(const Run* run)
{
    ChartData chart{u"Loss terms"_s, u"The parts of the objective, step by step."_s, u"step"_s};
    if (run == nullptr) {
        return chart;
    }
    chart.placeholder = u"This method has no loss."_s;
    chart.x = {0, 1.0 * run->lastStep};
    chart.y.high = 0.01;
    for (const Series& series : run->losses) {
        chart.lines << Line{series.name, series.steps, series.values};
        // Leaves room for the legend.
        chart.y.high = std::max(chart.y.high, 1.9 * highest(series.values));
    }
    return chart;
}

ChartData rocChart(const Run* run, const Labels& truth)
{
    ChartData chart{u"ROC"_s,
                    u"Estimated from held-out picks, or measured if you give the truth."_s,
                    u"false positive rate"_s,
                    u"true positive rate"_s,
                    {-0.01, 1},
                    {0, 1.03}};
    if (run == nullptr) {
        return chart;
    }
    const auto quality = truth.isEmpty() ? std::nullopt : measureRun(*run, truth);
    const auto roc = quality ? quality->roc : estimatedRoc(*run);
    if (!roc) {
        chart.placeholder = u"Estimating it takes at least %1 picks."_s.arg(kFewestPicksToHoldOut);
        return chart;
    }
    const auto toList = [](const std::vector<double>& values) {
        return QList<double>(values.begin(), values.end());
    };
    chart.title = quality ? u"ROC, measured"_s : u"ROC, estimated"_s;
    chart.legend = Qt::AlignBottom | Qt::AlignRight;
    chart.lines = {{u"AUC "_s + QString::number(roc->auc, 'f', quality ? 3 : 2),
                    toList(roc->falsePositiveRate), toList(roc->truePositiveRate)},
                   {{}, {0, 1}, {0, 1}, Line::Kind::Guide}};
    return chart;
}

ChartData histogramChart(const Run* run)
{
    constexpr int kBins = 25;
    ChartData chart{u"Scores"_s, u"How many images have each score."_s, u"score"_s, u"images"_s};
    if (run == nullptr) {
        return chart;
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

} // namespace

PlotsPanel::PlotsPanel(Workspace& workspace)
    : m_workspace(&workspace),
      m_rate(new Chart("ratePlot",
                       u"The share of the pool that scores 0.5 or more, and the prior π. "
                       "Training pulls the one to the other, so their meeting does not "
                       "show that the prior is right."_s)),
      m_loss(new Chart("lossPlot", u"Before weighting. Alignment is R_lab / 2π, entropy is E H(s), "
                                   "mixup is L_mix, and mixed entropy is E H(s′)."_s)),
      m_roc(new Chart("rocPlot",
                      u"An estimated curve comes from picks that a model did not see. It "
                      "flatters if your picks are the easy cases. A measured curve comes "
                      "from a truth file or the folders ticked as truth."_s)),
      m_histogram(new Chart("scorePlot", u"The count axis is logarithmic. Scores rank images; they "
                                         "are not calibrated probabilities."_s))
{
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(0, 0, 0, 0);
    layout->setSpacing(2);
    for (Chart* chart : {m_rate, m_loss, m_roc, m_histogram}) {
        layout->addWidget(chart, 1);
    }
    const Runs* runs = &workspace.runs();
    for (const auto signal : {&Runs::stepped, &Runs::shownChanged, &Runs::runningChanged}) {
        connect(runs, signal, this, &PlotsPanel::refresh);
    }
    connect(runs, &Runs::thresholdChanged, this, &PlotsPanel::refreshHistogram);
    connect(&workspace, &Workspace::truthChanged, this, &PlotsPanel::refresh);
    refresh();
}

void PlotsPanel::refresh()
{
    const Run* run = m_workspace->runs().latest();
    m_rate->setData(rateChart(run));
    m_loss->setData(lossChart(run));
    m_roc->setData(rocChart(run, m_workspace->truth()));
    refreshHistogram();
}

void PlotsPanel::refreshHistogram()
{
    m_histogram->setData(histogramChart(m_workspace->runs().latest()));
}

} // namespace kindred
