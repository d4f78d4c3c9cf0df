#include "bench/paperplots.h"

#include "base/errors.h"
#include "platform/files.h"
#include "platform/paths.h"
#include "ui/charts/chart.h"

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

Result<> write(const QString& folder, const QString& name, const ChartData& chart)
{
    if (folder.isEmpty()) {
        return {};
    }
    QDir().mkpath(folder);
    TRY(writeFile(joinPath(folder, name + u".png"_s), Chart::pngOf(chart)));
    return writeFile(joinPath(folder, name + u".svg"_s), Chart::svgOf(chart));
}

} // namespace

Result<> writeRatePlot(const QString& folder, const QList<Entrant>& entrants)
{
    ChartData chart{u"Positive rate on Fashion-MNIST"_s,
                    {},
                    u"% of training, all stages"_s,
                    u"% of pool"_s,
                    {0, 135},
                    {0, 60}};
    for (const Entrant& entrant : entrants) {
        ChartData::Line line{entrant.name, {}, {}};
        const qsizetype steps = entrant.trials.first().rates.size();
        for (qsizetype step = 0; step < steps; ++step) {
            line.x << 100 * static_cast<double>(step + 1) / static_cast<double>(steps);
            line.y << 0;
            for (const Trial& trial : entrant.trials) {
                line.y.last() +=
                    100 * trial.rates.value(step) / static_cast<double>(entrant.trials.size());
            }
        }
        chart.lines << line;
    }
    chart.lines << ChartData::Line{u"prior"_s, {0, 100}, {40, 40}, ChartData::Line::Kind::Guide};
    return write(folder, u"positive-rate"_s, chart);
}

Result<> writeSweepPlots(const QString& folder, const QList<Sweep>& sweeps,
                         const QList<Entrant>& entrants)
{
    auto entrant = entrants.begin();
    for (const auto& [option, values] : sweeps) {
        ChartData chart{u"Accuracy by "_s + option,
                        {},
                        option,
                        u"accuracy, %"_s,
                        {0.4, static_cast<double>(values.size()) + 0.6},
                        {94, 96}};
        for (const double value : values) {
            const auto [mean, deviation] = spreadOf(*entrant++, 0);
            chart.points << ChartData::Point{QString::number(value), mean,
                                             mean - deviation,       mean + deviation,
                                             u"mean ± deviation"_s,  true};
            chart.y = {std::min(chart.y.low, mean - deviation - 0.2),
                       std::max(chart.y.high, mean + deviation + 0.4)};
        }
        TRY(write(folder, u"sweep-"_s + option, chart));
    }
    return {};
}

} // namespace kindred
