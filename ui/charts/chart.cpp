#include "ui/charts/chart.h"

#include "ui/charts/figures.h"
#include "ui/charts/look.h"

// QCustomPlot's header uses Qt's keyword macros, which the build turns off.
#define signals Q_SIGNALS
#define slots Q_SLOTS
#define foreach Q_FOREACH
#include <qcustomplot.h>

#include <QBrush>
#include <QBuffer>
#include <QContextMenuEvent>
#include <QFontMetrics>
#include <QGuiApplication>
#include <QImage>
#include <QLabel>
#include <QMenu>
#include <QMouseEvent>
#include <QResizeEvent>
#include <QSharedPointer>
#include <QSizePolicy>
#include <QSvgGenerator>
#include <QVBoxLayout>
#include <Qt>

#include <array>

namespace kindred {
namespace {

constexpr QSize kPaperSize(520, 330);

} // namespace

Chart::Chart(const char* name, const QString& help)
    : m_title(new QLabel), m_reading(plainLabel()), m_placeholder(plainLabel()),
      m_plot(new QCustomPlot)
{
    setObjectName(name);
    setToolTip(plainTip(help));
    setAccessibleDescription(help);
    setAutoFillBackground(true);
    setBackgroundRole(QPalette::Base);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    setMinimumSize(120, 130);

    QFont bold = font();
    bold.setBold(true);
    m_title->setFont(bold);
    m_title->setTextFormat(Qt::PlainText);
    m_title->setIndent(8);
    m_reading->setContentsMargins(8, 1, 8, 2);
    m_reading->setForegroundRole(QPalette::PlaceholderText);
    m_placeholder->setAlignment(Qt::AlignCenter);
    m_placeholder->setForegroundRole(QPalette::PlaceholderText);
    m_placeholder->setMargin(12);
    m_plot->setFocusPolicy(Qt::NoFocus);
    m_plot->setAttribute(Qt::WA_TransparentForMouseEvents);
    m_plot->axisRect()->setMinimumMargins({4, 6, 14, 4});
    // The legend has a row of its own, where it covers no data.
    auto* legendRow = new QCPLayoutGrid;
    m_plot->plotLayout()->addElement(1, 0, legendRow);
    legendRow->addElement(0, 0, m_plot->legend);
    legendRow->addElement(0, 1, new QCPLayoutElement(m_plot));
    legendRow->setColumnStretchFactor(0, 0.001);
    m_plot->plotLayout()->setRowStretchFactor(1, 0.001);
    m_plot->plotLayout()->setRowSpacing(0);
    m_plot->legend->setFillOrder(QCPLayoutGrid::foColumnsFirst);
    m_plot->legend->setBrush(Qt::NoBrush);
    m_plot->legend->setBorderPen(Qt::NoPen);
    m_plot->legend->setIconSize(18, 8);
    m_plot->legend->setIconTextPadding(4);
    m_plot->legend->setRowSpacing(-2);
    m_plot->legend->setColumnSpacing(10);
    m_plot->legend->setMargins({10, 0, 4, 3});

    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(0, 4, 0, 0);
    layout->setSpacing(0);
    layout->addWidget(m_title);
    layout->addWidget(m_reading);
    layout->addWidget(m_placeholder, 1);
    layout->addWidget(m_plot, 1);
}

void Chart::setData(ChartData data)
{
    m_data = std::move(data);
    draw();
}

QPoint Chart::pointAt(double x) const
{
    return m_plot->mapToParent(
        QPoint(qRound(m_plot->xAxis->coordToPixel(x)), m_plot->axisRect()->center().y()));
}

void Chart::mousePressEvent(QMouseEvent* event)
{
    if ((m_data.cursor || !m_data.barNames.isEmpty()) && event->button() == Qt::LeftButton) {
        Q_EMIT clicked(m_plot->xAxis->pixelToCoord(m_plot->mapFromParent(event->position()).x()));
    }
}

void Chart::resizeEvent(QResizeEvent*)
{
    // How many names fit, on the axis and in a row of the legend, depends on the width.
    draw();
}

void Chart::changeEvent(QEvent* event)
{
    if (event->type() == QEvent::PaletteChange || event->type() == QEvent::EnabledChange) {
        draw();
    }
    QWidget::changeEvent(event);
}

void Chart::draw()
{
    const bool empty = m_data.isEmpty();
    setAccessibleName(m_data.title);
    m_title->setText(m_data.title);
    m_reading->setText(m_data.reading);
    m_reading->setHidden(m_data.reading.isEmpty());
    m_placeholder->setText(m_data.placeholder);
    m_placeholder->setVisible(empty);
    m_plot->setVisible(!empty);
    setCursor(m_data.cursor || !m_data.barNames.isEmpty() ? Qt::PointingHandCursor
                                                          : Qt::ArrowCursor);
    if (empty) {
        return;
    }
    m_plot->clearPlottables();
    m_plot->clearItems();
    m_plot->setBackground(palette().base());
    m_plot->setBufferDevicePixelRatio(devicePixelRatio());
    drawAxes();
    drawBars();
    drawLines();
    drawPoints();
    drawMarks();
    arrangeLegend(width());
    m_plot->replot(QCustomPlot::rpQueuedReplot);
}

void Chart::drawAxes()
{
    QFont small = font();
    small.setPointSizeF(small.pointSizeF() * 0.88);
    const QColor muted = mutedColor(palette());
    QColor faint = muted;
    faint.setAlpha(28);
    const bool logarithmic = !m_data.bars.isEmpty() && m_data.barNames.isEmpty();
    m_plot->yAxis->setScaleType(logarithmic ? QCPAxis::stLogarithmic : QCPAxis::stLinear);
    if (logarithmic) {
        m_plot->yAxis->setTicker(QSharedPointer<QCPAxisTickerLog>::create());
    }
    for (QCPAxis* axis : {m_plot->xAxis, m_plot->yAxis}) {
        const bool horizontal = axis == m_plot->xAxis;
        const ChartData::Range range = horizontal ? m_data.x : m_data.y;
        axis->setRange(range.low, range.high);
        axis->setLabel(horizontal ? m_data.xLabel : m_data.yLabel);
        axis->setLabelFont(small);
        axis->setLabelColor(muted);
        axis->setLabelPadding(1);
        axis->setTickLabelFont(small);
        axis->setTickLabelColor(muted);
        axis->setTickLabelPadding(3);
        axis->setBasePen(muted);
        axis->setTickPen(Qt::NoPen);
        axis->setSubTicks(false);
        axis->ticker()->setTickCount(4);
        axis->grid()->setPen(faint);
        axis->grid()->setZeroLinePen(Qt::NoPen);
    }

    m_plot->legend->setFont(small);
    m_plot->legend->setTextColor(palette().text().color());
}

void Chart::arrangeLegend(int width)
{
    constexpr int kIconAndGaps = 34;
    QCPLegend* legend = m_plot->legend;
    const QFontMetrics metrics(legend->font());
    int widest = 0;
    for (int i = 0; i < m_plot->plottableCount(); ++i) {
        if (const QCPAbstractPlottable* plottable = m_plot->plottable(i);
            legend->hasItemWithPlottable(plottable)) {
            widest = std::max(widest, metrics.horizontalAdvance(plottable->name()));
        }
    }
    legend->setWrap(std::max(1, (width - 14) / (widest + kIconAndGaps)));
    legend->setFillOrder(QCPLayoutGrid::foColumnsFirst);
    legend->simplify();
    legend->setVisible(widest > 0);
}

void Chart::drawLines()
{
    static constexpr std::array kStyles{Qt::SolidLine, Qt::DashLine, Qt::DotLine, Qt::DashDotLine,
                                        Qt::DashDotDotLine};
    if (m_data.band) {
        QColor shade = mutedColor(palette());
        shade.setAlpha(30);
        auto* band = new QCPItemRect(m_plot);
        band->setLayer(QStringLiteral("grid"));
        band->topLeft->setCoords(m_data.x.low, m_data.band->high);
        band->bottomRight->setCoords(m_data.x.high, m_data.band->low);
        band->setPen(Qt::NoPen);
        band->setBrush(shade);
    }
    int index = 0;
    for (const ChartData::Line& line : std::as_const(m_data.lines)) {
        QCPGraph* graph = m_plot->addGraph();
        graph->setData(line.x, line.y, true);
        graph->setName(line.name);
        if (line.kind == ChartData::Line::Kind::Guide) {
            graph->setPen(QPen(mutedColor(palette()), 1, Qt::DashLine));
        } else {
            // There are as many colors as styles, so each lap pairs them anew.
            const QColor color =
                isEnabled() ? seriesColor(index, palette()) : mutedColor(palette());
            graph->setPen(QPen(color, line.kind == ChartData::Line::Kind::Chosen ? 3.6 : 1.8,
                               kStyles.at((index + index / kStyles.size()) % kStyles.size())));
            drawRange(line, color);
            ++index;
        }
        if (line.x.size() == 1) {
            graph->setScatterStyle(QCPScatterStyle::ssDisc);
        }
        if (line.name.isEmpty()) {
            graph->removeFromLegend();
        }
    }
}

void Chart::drawRange(const ChartData::Line& line, QColor color)
{
    if (line.low.isEmpty()) {
        return;
    }
    color.setAlpha(50);
    QCPGraph* low = m_plot->addGraph();
    QCPGraph* high = m_plot->addGraph();
    low->setData(line.x, line.low, true);
    high->setData(line.x, line.high, true);
    for (QCPGraph* edge : {low, high}) {
        edge->setPen(Qt::NoPen);
        edge->removeFromLegend();
    }
    high->setBrush(color);
    high->setChannelFillGraph(low);
}

void Chart::drawPoints()
{
    constexpr int kWidestName = 150;
    const qsizetype count = m_data.points.size();
    if (count == 0) {
        return;
    }
    m_plot->legend->setIconSize(18, 13);
    const auto names = QSharedPointer<QCPAxisTickerText>::create();
    const QFontMetrics metrics(m_plot->xAxis->tickLabelFont());
    const auto shortened = [&](const ChartData::Point& point) {
        return metrics.elidedText(point.name.simplified(), Qt::ElideMiddle, kWidestName);
    };
    qsizetype widest = 0;
    for (const ChartData::Point& point : std::as_const(m_data.points)) {
        widest = std::max<qsizetype>(widest, metrics.horizontalAdvance(shortened(point) + u' '));
    }
    const qsizetype stride = count * widest / std::max(kWidestName, width() - 70) + 1;
    QMap<QString, std::pair<QCPGraph*, QCPErrorBars*>> drawn;
    for (qsizetype i = 0; i < count; ++i) {
        const ChartData::Point& point = m_data.points[i];
        const auto x = static_cast<double>(i + 1);
        auto& [dots, ranges] = drawn[point.series];
        if (dots == nullptr) {
            const QColor color = seriesColor(point.solid ? 1 : 0, palette());
            ranges = new QCPErrorBars(m_plot->xAxis, m_plot->yAxis);
            dots = m_plot->addGraph();
            dots->setName(point.series);
            dots->setLineStyle(QCPGraph::lsNone);
            dots->setScatterStyle(
                {point.crossed ? QCPScatterStyle::ssCross : QCPScatterStyle::ssCircle,
                 QPen(color, 1.5), point.solid ? QBrush(color) : palette().base(), 8});
            ranges->removeFromLegend();
            ranges->setDataPlottable(dots);
            ranges->setPen(color);
        }
        const double y =
            point.crossed ? m_data.y.high - 0.05 * (m_data.y.high - m_data.y.low) : point.value;
        dots->addData(x, y);
        ranges->addData(point.crossed ? 0 : y - point.low, point.crossed ? 0 : point.high - y);
        // The latest always has its name.
        if ((count - 1 - i) % stride == 0) {
            names->addTick(x, shortened(point));
        }
    }
    m_plot->xAxis->setTicker(names);
}

void Chart::drawForPaper(ChartData data)
{
    QPalette paper(Qt::white, Qt::white);
    paper.setColor(QPalette::Text, Qt::black);
    setPalette(paper);
    // An SVG names its font, and this is the one that every viewer has.
    setFont(QFont(QStringLiteral("sans-serif"), 11));
    resize(kPaperSize);
    data.cursor.reset();
    setData(std::move(data));
    auto* title = new QCPTextElement(m_plot, m_data.title, QFont(font().family(), 12, QFont::Bold));
    title->setMargins({0, 8, 0, 0});
    m_plot->plotLayout()->insertRow(0);
    m_plot->plotLayout()->addElement(0, 0, title);
}

QByteArray Chart::pngOf(const ChartData& data)
{
    Chart chart("", {});
    chart.drawForPaper(data);
    QBuffer buffer;
    chart.m_plot->toPixmap(kPaperSize.width(), kPaperSize.height(), 3).save(&buffer, "PNG");
    return buffer.data();
}

QByteArray Chart::svgOf(const ChartData& data)
{
    Chart chart("", {});
    chart.drawForPaper(data);
    QBuffer buffer;
    QSvgGenerator generator(QSvgGenerator::SvgVersion::Svg11);
    generator.setOutputDevice(&buffer);
    generator.setResolution(chart.logicalDpiY());
    generator.setSize(kPaperSize);
    generator.setViewBox(QRect({}, kPaperSize));
    generator.setTitle(data.title);
    generator.setDescription(data.title);
    QCPPainter painter(&generator);
    painter.setMode(QCPPainter::pmVectorized);
    chart.m_plot->toPainter(&painter, kPaperSize.width(), kPaperSize.height());
    painter.end();
    return buffer.data();
}

void Chart::contextMenuEvent(QContextMenuEvent* event)
{
    if (m_data.isEmpty()) {
        return;
    }
    QMenu menu(this);
    menu.addAction(tr("&Save plot…"), this, [this] { savePlot(m_data, this); });
    menu.addAction(tr("&Copy as image"), this, [this] {
        QGuiApplication::clipboard()->setImage(QImage::fromData(pngOf(m_data)));
    });
    menu.exec(event->globalPos());
}

void Chart::drawMarks()
{
    const auto addLine = [this](double x, const QPen& pen) {
        auto* line = new QCPItemStraightLine(m_plot);
        line->setLayer(QStringLiteral("grid"));
        line->point1->setCoords(x, 0);
        line->point2->setCoords(x, 1);
        line->setPen(pen);
    };
    if (m_data.cursor) {
        QColor color = palette().highlight().color();
        color.setAlpha(70);
        addLine(*m_data.cursor, QPen(color, 7));
    }
    if (m_data.stop) {
        addLine(*m_data.stop, QPen(palette().text(), 1, Qt::DotLine));
        auto* word = new QCPItemText(m_plot);
        word->position->setCoords(*m_data.stop, m_data.y.low);
        const bool left = *m_data.stop > (m_data.x.low + m_data.x.high) / 2;
        word->setPositionAlignment(Qt::AlignBottom | (left ? Qt::AlignRight : Qt::AlignLeft));
        word->setPadding({5, 0, 5, 1});
        word->setText(tr("stop"));
        word->setFont(m_plot->legend->font());
        word->setColor(palette().text().color());
    }
}

void Chart::drawBars()
{
    if (m_data.bars.isEmpty()) {
        return;
    }
    const double width = (m_data.x.high - m_data.x.low) / static_cast<double>(m_data.bars.size());
    auto* bars = new QCPBars(m_plot->xAxis, m_plot->yAxis);
    bars->removeFromLegend();
    bars->setWidth(0.85 * width);
    bars->setBaseValue(m_data.y.low);
    bars->setPen(Qt::NoPen);
    bars->setBrush(isEnabled() ? seriesColor(0, palette()) : mutedColor(palette()));
    for (qsizetype i = 0; i < m_data.bars.size(); ++i) {
        bars->addData(m_data.x.low + (static_cast<double>(i) + 0.5) * width,
                      std::max(0.0, m_data.bars[i] - m_data.y.low));
    }
    if (m_data.barNames.isEmpty()) {
        return;
    }
    QStringList names = m_data.barNames;
    const QFontMetrics metrics(m_plot->xAxis->tickLabelFont());
    qsizetype widest = 0;
    for (QString& name : names) {
        name = metrics.elidedText(name.simplified(), Qt::ElideMiddle, 110);
        widest = std::max<qsizetype>(widest, metrics.horizontalAdvance(name + u"   "));
    }
    const auto ticks = QSharedPointer<QCPAxisTickerText>::create();
    const qsizetype stride = names.size() * widest / std::max(110, this->width() - 70) + 1;
    for (qsizetype i = stride / 2; i < names.size(); i += stride) {
        ticks->addTick(m_data.x.low + (static_cast<double>(i) + 0.5) * width, names[i]);
    }
    m_plot->xAxis->setTicker(ticks);
    const auto whole = QSharedPointer<QCPAxisTickerFixed>::create();
    whole->setScaleStrategy(QCPAxisTickerFixed::ssMultiples);
    m_plot->yAxis->setTicker(whole);
}

} // namespace kindred
