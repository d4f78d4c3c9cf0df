#include "ui/map/mapview.h"

#include "ui/charts/look.h"

#include <QKeyEvent>
#include <QPainter>

#include <cmath>

namespace kindred {
namespace {

constexpr double kReach = 8;
constexpr double kMaxMapZoom = 500;
/// A few selected points get rings. Among more, the others fade.
constexpr qsizetype kMaxRings = 40;
/// Added to the color index of a point that does not fade.
constexpr int kBright = 128;

QList<QRgb> colorTable(const MapColors& colors)
{
    QList<QRgb> table(qsizetype{2} * kBright);
    for (qsizetype shade = 0; shade < colors.shades.size(); ++shade) {
        QColor color = colors.shades[shade].color;
        table[kBright + shade + 1] = color.rgba();
        color.setAlpha(50);
        table[shade + 1] = color.rgba();
    }
    return table;
}

} // namespace

MapView::MapView()
{
    setObjectName("map");
    setAccessibleName(tr("Map"));
    setAccessibleDescription(
        tr("Drag to circle images. The wheel, + and − zoom, and 0 shows all. The right button or "
           "the arrows pan. Return takes all that is in sight."));
    setFocusPolicy(Qt::StrongFocus);
    setMouseTracking(true);
    setCursor(Qt::CrossCursor);
    setContextMenuPolicy(Qt::PreventContextMenu);
    setAutoFillBackground(true);
    setBackgroundRole(QPalette::Base);
}

void MapView::setPlaces(Matrix places, const QString& text)
{
    m_places = std::move(places);
    m_text = text;
    m_colors = {};
    m_selected.clear();
    invalidate();
}

void MapView::setColors(MapColors colors)
{
    m_colors = std::move(colors);
    invalidate();
}

void MapView::setSelected(QList<qsizetype> rows)
{
    const bool fading = std::max(rows.size(), m_selected.size()) > kMaxRings;
    m_selected = std::move(rows);
    fading ? invalidate() : update();
}

void MapView::invalidate()
{
    m_points = {};
    update();
}

double MapView::scale() const
{
    return 0.94 * m_zoom * std::min(width(), height());
}

QPointF MapView::pointOf(qsizetype row) const
{
    const QPointF place(m_places.values[2 * row], m_places.values[2 * row + 1]);
    return (place - m_centre) * scale() + QPointF(width(), height()) / 2;
}

void MapView::shift(QPointF pixels)
{
    m_centre -= pixels / scale();
    m_centre = {std::clamp(m_centre.x(), 0.0, 1.0), std::clamp(m_centre.y(), 0.0, 1.0)};
    invalidate();
}

void MapView::zoom(double factor, QPointF about)
{
    const double before = std::exchange(m_zoom, std::clamp(m_zoom * factor, 1.0, kMaxMapZoom));
    shift((about - QRectF(rect()).center()) * (1 - m_zoom / before));
    if (m_zoom == 1) {
        m_centre = {0.5, 0.5};
    }
}

QImage MapView::drawPoints() const
{
    const double ratio = devicePixelRatio();
    QImage image(size() * ratio, QImage::Format_Indexed8);
    image.setColorTable(colorTable(m_colors));
    image.fill(0);
    const int side = qRound(ratio * std::clamp(0.4 * scale() / std::sqrt(m_places.rows), 1.0, 4.0));
    const QRectF canvas(0, 0, image.width() - side, image.height() - side);
    const std::span pixels(image.bits(), image.sizeInBytes());
    const qsizetype stride = image.bytesPerLine();
    const auto plot = [&](qsizetype row, int brightness) {
        const QPointF corner = pointOf(row) * ratio - QPointF(side, side) / 2;
        const auto index = static_cast<uchar>(brightness + m_colors.shadeOf[row] + 1);
        for (int line = canvas.contains(corner) ? 0 : side; line < side; ++line) {
            const qsizetype start =
                (static_cast<int>(corner.y()) + line) * stride + static_cast<int>(corner.x());
            for (uchar& pixel : pixels.subspan(start, side)) {
                pixel = m_colors.layered ? std::max(pixel, index) : index;
            }
        }
    };
    for (qsizetype row = 0; row < std::ssize(m_colors.shadeOf); ++row) {
        plot(row, m_selected.size() > kMaxRings ? 0 : kBright);
    }
    for (const qsizetype row : m_selected.size() > kMaxRings ? m_selected : QList<qsizetype>()) {
        plot(row, kBright);
    }
    image.setDevicePixelRatio(ratio);
    return image;
}

void MapView::drawSigns(QPainter& painter) const
{
    painter.setRenderHint(QPainter::Antialiasing);
    for (const auto& [row, label] : m_colors.signs) {
        const QRectF box(pointOf(row) - QPointF(3, 3), QSizeF(6, 6));
        painter.setPen(QPen(m_colors.shades[m_colors.shadeOf[row]].color, 1.3));
        if (label == Label::Positive) {
            painter.drawEllipse(box);
        } else {
            painter.drawLines(
                {QLineF(box.topLeft(), box.bottomRight()), {box.topRight(), box.bottomLeft()}});
        }
    }
}

void MapView::paintEvent(QPaintEvent*)
{
    QPainter painter(this);
    if (m_places.rows == 0) {
        painter.setPen(mutedColor(palette()));
        painter.drawText(rect().marginsRemoved({24, 0, 24, 0}), Qt::AlignCenter | Qt::TextWordWrap,
                         m_text);
        return;
    }
    if (m_points.isNull()) {
        m_points = QPixmap::fromImage(drawPoints());
        QPainter signs(&m_points);
        drawSigns(signs);
    }
    painter.drawPixmap(0, 0, m_points);
    if (hasFocus()) {
        painter.setPen(palette().highlight().color());
        painter.drawRect(rect().adjusted(0, 0, -1, -1));
    }
    painter.setRenderHint(QPainter::Antialiasing);
    for (const QPen& pen : {QPen(palette().base(), 4), QPen(palette().text(), 1.5)}) {
        painter.setPen(pen);
        painter.drawPolygon(m_lasso);
        for (const qsizetype row :
             m_selected.size() > kMaxRings ? QList<qsizetype>() : m_selected) {
            painter.drawEllipse(pointOf(row), 6, 6);
        }
    }
}

void MapView::resizeEvent(QResizeEvent*)
{
    invalidate();
}

qsizetype MapView::rowNear(QPointF point) const
{
    qsizetype nearest = -1;
    double least = kReach;
    for (qsizetype row = 0; row < m_places.rows; ++row) {
        if (const double distance = (pointOf(row) - point).manhattanLength(); distance < least) {
            least = distance;
            nearest = row;
        }
    }
    return nearest;
}

QList<qsizetype> MapView::rowsInside(const QPolygonF& lasso) const
{
    // One look at a mask for each point is much quicker than a test against a long outline.
    QImage mask(size(), QImage::Format_Grayscale8);
    mask.fill(0);
    QPainter painter(&mask);
    painter.setPen(Qt::NoPen);
    painter.setBrush(Qt::white);
    painter.drawPolygon(lasso, Qt::WindingFill);
    painter.end();
    QList<qsizetype> rows;
    for (qsizetype row = 0; row < m_places.rows; ++row) {
        if (const QPoint point = pointOf(row).toPoint();
            mask.valid(point) && qGray(mask.pixel(point)) > 0) {
            rows << row;
        }
    }
    return rows;
}

void MapView::mousePressEvent(QMouseEvent* event)
{
    m_pointer = event->position();
    m_lasso = event->button() == Qt::LeftButton ? QPolygonF{m_pointer} : QPolygonF();
    Q_EMIT hovered(-1);
}

void MapView::mouseMoveEvent(QMouseEvent* event)
{
    if (!m_lasso.isEmpty()) {
        m_lasso << event->position();
        update();
    } else if (event->buttons() != Qt::NoButton) {
        shift(event->position() - std::exchange(m_pointer, event->position()));
    } else {
        Q_EMIT hovered(rowNear(event->position()));
    }
}

void MapView::mouseReleaseEvent(QMouseEvent* event)
{
    const QPolygonF lasso = std::exchange(m_lasso, {});
    const QSizeF span = lasso.boundingRect().size();
    QList<qsizetype> rows = span.width() + span.height() > kReach
                                ? rowsInside(lasso)
                                : QList<qsizetype>{rowNear(event->position())};
    rows.removeAll(-1);
    update();
    if (!lasso.isEmpty() && !rows.isEmpty()) {
        Q_EMIT chosen(rows);
    }
}

void MapView::wheelEvent(QWheelEvent* event)
{
    zoom(std::exp2(event->angleDelta().y() / 360.0), event->position());
    Q_EMIT hovered(-1);
}

void MapView::keyPressEvent(QKeyEvent* event)
{
    constexpr double kStep = 40;
    static const QHash<int, QPointF> shifts{{Qt::Key_Left, {kStep, 0}},
                                            {Qt::Key_Right, {-kStep, 0}},
                                            {Qt::Key_Up, {0, kStep}},
                                            {Qt::Key_Down, {0, -kStep}}};
    static const QHash<int, double> factors{
        {Qt::Key_Plus, 1.5}, {Qt::Key_Equal, 1.5}, {Qt::Key_Minus, 1 / 1.5}, {Qt::Key_0, 0}};
    if (shifts.contains(event->key())) {
        shift(shifts.value(event->key()));
    } else if (factors.contains(event->key())) {
        zoom(factors.value(event->key()), QRectF(rect()).center());
    } else if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter) {
        Q_EMIT chosen(rowsInside(QRectF(rect())));
    } else {
        QWidget::keyPressEvent(event);
    }
}

void MapView::leaveEvent(QEvent*)
{
    Q_EMIT hovered(-1);
}

} // namespace kindred
