#include "ui/charts/figures.h"

#include "base/errors.h"
#include "base/translation.h"
#include "dataset/lists/csv.h"
#include "platform/files.h"
#include "results/sortresults.h"
#include "ui/charts/runcharts.h"

#include <QDialog>
#include <QFileDialog>
#include <QMessageBox>
#include <Qt>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

QByteArray csvOf(const ChartData& chart)
{
    const auto number = [](double value) { return QString::number(value, 'g', 9); };
    QByteArray text = csvLine({u"series"_s, u"x"_s, u"y"_s, u"low"_s, u"high"_s});
    for (qsizetype i = 0; i < chart.bars.size(); ++i) {
        const double width = (chart.x.high - chart.x.low) / static_cast<double>(chart.bars.size());
        text += csvLine({chart.yLabel,
                         number(chart.x.low + (static_cast<double>(i) + 0.5) * width),
                         number(chart.bars[i]),
                         {},
                         {}});
    }
    for (const ChartData::Line& line : chart.lines) {
        const bool guide = line.kind == ChartData::Line::Kind::Guide;
        const bool banded = guide && chart.band;
        const QString unnamed = guide ? u"chance"_s : chart.title.toLower();
        for (qsizetype i = 0; i < line.x.size(); ++i) {
            QStringList range(2);
            if (banded) {
                range = {number(chart.band->low), number(chart.band->high)};
            } else if (!line.low.isEmpty()) {
                range = {number(line.low[i]), number(line.high[i])};
            }
            text += csvLine(QStringList{line.name.isEmpty() ? unnamed : line.name,
                                        number(line.x[i]), number(line.y[i])} +
                            range);
        }
    }
    for (const ChartData::Point& point : chart.points) {
        const QStringList values{number(point.value), number(point.low), number(point.high)};
        text += csvLine(QStringList{point.series, csvPath(point.name)} +
                        (point.crossed ? QStringList(3) : values));
    }
    return text;
}

} // namespace

QList<Figure> drawFigures(const Findings& findings)
{
    const Run* run = &findings.run;
    const Task task = run->settings.task;
    QList<Figure> figures;
    const auto add = [&](const QString& name, const ChartData& chart, const QString& help) {
        if (!chart.isEmpty()) {
            figures << Figure{
                name, chart.title, help, Chart::pngOf(chart), Chart::svgOf(chart), csvOf(chart)};
        }
    };
    if (run->isSort()) {
        for (const ClassResult& one : run->sort.classes) {
            const Run ofClass = focusedOn(*run, one.name);
            ChartData chart = histogramChart(&ofClass, task);
            chart.title = tr("Scores for ") + one.name;
            add(u"scores-%1"_s.arg(figures.size() + 1), chart,
                tr("How many images have each score for “%1”. A valley at the threshold means a "
                   "clear split.")
                    .arg(one.name));
        }
        return figures;
    }
    add(u"batches"_s, batchChart(run, findings.batches),
        tr("The shifted share of each batch that this model has scored, with its range."));
    add(u"scores"_s, histogramChart(run, task),
        tr("How many images have each score. Each line of the grid is a multiple of the one below. "
           "A valley at the threshold means a clear split."));
    add(u"roc"_s, rocChart(run, task, findings.truth, auditRoc(findings.audit)),
        tr("What a lower threshold would gain (upwards) against the false flags that it would cost "
           "(rightwards). The nearer the top left corner, the better."));
    add(u"rate"_s, rateChart(run, task),
        tr("The share of images flagged as training went on. Training pulls it to the expected "
           "share (the prior), so their meeting does not show that this is right."));
    add(u"loss"_s, lossChart(run), tr("The quantities that training tries to lower."));
    add(u"banks"_s, bankChart(run),
        tr("How many images the method had provisionally put on each side, round by round."));
    add(u"entropy"_s, entropyChart(run, task),
        tr("How varied the images were that the method had set apart, round by round."));
    return figures;
}

void savePlot(const ChartData& chart, QWidget* parent)
{
    QFileDialog dialog(parent, tr("Save the plot"), {},
                       tr("PNG image (*.png);;SVG drawing (*.svg);;CSV table (*.csv)"));
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setDefaultSuffix(u"png"_s);
    dialog.selectFile(chart.title.toLower().remove(u',').replace(u' ', u'-'));
    QObject::connect(&dialog, &QFileDialog::filterSelected, [&](const QString& filter) {
        dialog.setDefaultSuffix(filter.first(3).toLower());
    });
    if (dialog.exec() != QDialog::Accepted) {
        return;
    }
    const QString file = dialog.selectedFiles().value(0);
    const QMap<QString, QByteArray (*)(const ChartData&)> writers{
        {u"png"_s, Chart::pngOf}, {u"svg"_s, Chart::svgOf}, {u"csv"_s, csvOf}};
    const auto writer = writers.value(QFileInfo(file).suffix().toLower());
    if (const Result<> written = writer == nullptr
                                     ? fail("%1 must end in .png, .svg or .csv.", file)
                                     : writeFile(file, writer(chart));
        !written) {
        QMessageBox box(QMessageBox::Warning, dialog.windowTitle(), messageOf(written.error()),
                        QMessageBox::Ok, parent);
        box.setTextFormat(Qt::PlainText);
        box.exec();
    }
}

} // namespace kindred
