#pragma once

#include "ui/map/mapcolors.h"

#include <QWidget>

namespace kindred {

/// Draws points that can be panned, zoomed, pointed at and circled. It writes pixels itself, which
/// keeps 100,000 of them fluid.
class MapView : public QWidget {
    Q_OBJECT

public:
    MapView();

    /// `places` is [rows, 2] within the unit square. It may be empty, and `text` then shows.
    void setPlaces(Matrix places, const QString& text);
    void setColors(MapColors colors);
    void setSelected(QList<qsizetype> rows);
    const QList<qsizetype>& selected() const { return m_selected; }
    /// Where a row lies in this widget.
    QPointF pointOf(qsizetype row) const;

Q_SIGNALS:
    /// -1 for none.
    void hovered(qsizetype row);
    /// By a lasso, a click, or Return for all that is in sight.
    void chosen(const QList<qsizetype>& rows);

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void leaveEvent(QEvent* event) override;

private:
    double scale() const;
    void shift(QPointF pixels);
    void zoom(double factor, QPointF about);
    void invalidate();
    QImage drawPoints() const;
    void drawSigns(QPainter& painter) const;
    qsizetype rowNear(QPointF point) const;
    QList<qsizetype> rowsInside(const QPolygonF& lasso) const;

    Matrix m_places;
    QString m_text;
    MapColors m_colors;
    QList<qsizetype> m_selected;
    QPointF m_centre{0.5, 0.5};
    double m_zoom = 1;
    /// Null when it is out of date.
    QPixmap m_points;
    QPolygonF m_lasso;
    QPointF m_pointer;
};

} // namespace kindred
