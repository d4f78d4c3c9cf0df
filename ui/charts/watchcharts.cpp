#include "ui/charts/watchcharts.h"

#include "base/translation.h"
#include "base/words.h"

#include <cmath>

namespace kindred {

ChartData evidenceChart(const Watch& watch, const QList<Arrival>& course)
{
    const auto images = static_cast<double>(std::max<qint64>(2, watch.state.images));
    const double limit = std::log10(watch.state.settings.imagesPerFalseAlarm);
    ChartData chart{tr("Evidence of a change"),
                    tr("No image has come yet."),
                    tr("images so far"),
                    tr("log₁₀ of the evidence"),
                    {1, images},
                    {0, 1.3 * limit}};
    ChartData::Line line;
    for (const Arrival& arrival : course) {
        line.x << static_cast<double>(arrival.number);
        line.y << std::log10(std::max(1.0, arrival.evidence));
    }
    if (!course.isEmpty()) {
        chart.lines = {line,
                       {tr("alarm"), {1, images}, {limit, limit}, ChartData::Line::Kind::Guide}};
    }
    return chart;
}

ChartData flaggedShareChart(const Watch& watch, const QList<Arrival>& course)
{
    constexpr qint64 kMinWindow = 50;
    const qint64 window = std::max(kMinWindow, watch.state.images / 100);
    const QString what = watch.state.test ? tr("Flagged") : tr("Hits");
    ChartData chart{tr("%1, of the last %2").arg(what, countText(window, tr("image"))),
                    tr("No image has come yet."),
                    tr("images so far"),
                    tr("percent"),
                    {1, static_cast<double>(std::max<qint64>(2, watch.state.images))},
                    {0, 10}};
    ChartData::Line line;
    Arrival before{};
    auto next = course.begin();
    for (const Arrival& arrival : course) {
        for (; next->number + window <= arrival.number; ++next) {
            before = *next;
        }
        line.x << static_cast<double>(arrival.number);
        line.y << 100 * static_cast<double>(arrival.flaggedSoFar - before.flaggedSoFar) /
                      static_cast<double>(arrival.number - before.number);
        chart.y.high = std::max(chart.y.high, 1.1 * line.y.last());
    }
    chart.lines = QList<ChartData::Line>(course.isEmpty() ? 0 : 1, line);
    return chart;
}

} // namespace kindred
