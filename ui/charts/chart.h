#pragma once

#include <QWidget>

#include <optional>

class QCustomPlot;
class QLabel;

namespace kindred {

/// What a chart shows, with nothing of how.
struct ChartData {
    struct Line {
        enum class Kind : std::uint8_t { Data, Chosen, Guide };

        /// Named lines appear in a legend.
        QString name;
        QList<double> x;
        QList<double> y;
        Kind kind = Kind::Data;
        /// A shaded range around `y`. Both may be empty.
        QList<double> low{};
        QList<double> high{};
    };
    /// A named estimate with its range. The first lies at x = 1, the next at 2.
    struct Point {
        QString name;
        double value = 0;
        double low = 0;
        double high = 0;
        /// Its name in the legend, and its mark: a disc, a cross with no range, or else a ring. A
        /// cross stands for no value, and lies above all others.
        QString series{};
        bool solid = false;
        bool crossed = false;
    };
    struct Range {
        double low = 0;
        double high = 1;
    };

    QString title;
    /// Shown in place of the axes while it is empty.
    QString placeholder{};
    QString xLabel{};
    QString yLabel{};
    Range x{};
    Range y{};
    QList<Line> lines{};
    /// A shaded range of y.
    std::optional<Range> band{};
    /// Counts in equal parts of the x range, on a logarithmic axis.
    QList<double> bars{};
    /// Places on the x axis: where the run stopped, and the round being looked at.
    std::optional<double> stop{};
    std::optional<double> cursor{};
    QList<Point> points{};
    /// With a name for each bar, the axis is linear, and a bar can be clicked.
    QStringList barNames{};
    /// What it shows just now, in a sentence.
    QString reading{};

    bool isEmpty() const { return lines.isEmpty() && bars.isEmpty() && points.isEmpty(); }
};

/// One titled plot. This is the only user of QCustomPlot.
class Chart : public QWidget {
    Q_OBJECT

public:
    Chart(const char* name, const QString& help);

    void setData(ChartData data);
    const ChartData& data() const { return m_data; }
    QSize sizeHint() const override { return {260, 220}; }
    /// Where `x` lies in this widget, halfway up the axes.
    QPoint pointAt(double x) const;

    /// Both are of one size, with the title, and dark on white whatever the scheme.
    static QByteArray pngOf(const ChartData& data);
    static QByteArray svgOf(const ChartData& data);

Q_SIGNALS:
    void clicked(double x);

protected:
    void mousePressEvent(QMouseEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void changeEvent(QEvent* event) override;

private:
    void draw();
    void drawAxes();
    void drawLines();
    void drawRange(const ChartData::Line& line, QColor color);
    void drawBars();
    void drawPoints();
    void drawMarks();
    /// In as many columns as `width` has room for.
    void arrangeLegend(int width);
    void drawForPaper(ChartData data);

    ChartData m_data;
    QLabel* m_title;
    QLabel* m_reading;
    QLabel* m_placeholder;
    QCustomPlot* m_plot;
};

} // namespace kindred
