#pragma once

#include <QWidget>

#include <optional>

class QCustomPlot;
class QLabel;

namespace kindred {

/// What a chart shows, with nothing of how.
struct ChartData {
    struct Line {
        enum class Kind : std::uint8_t { Data, Guide };

        /// Named lines appear in a legend.
        QString name;
        QList<double> x;
        QList<double> y;
        Kind kind = Kind::Data;
    };
    struct Range {
        double low = 0;
        double high = 1;
    };

    QString title;
    /// Shown in place of the axes while there are neither lines nor bars.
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
    Qt::Alignment legend = Qt::AlignTop | Qt::AlignRight;
    /// Places on the x axis: where the run stopped, and the round being looked at.
    std::optional<double> stop{};
    std::optional<double> cursor{};
};

/// One titled plot. This is the only user of QCustomPlot.
class Chart : public QWidget {
    Q_OBJECT

public:
    Chart(const char* name, const QString& help);

    void setData(ChartData data);
    const ChartData& data() const { return m_data; }
    QSize sizeHint() const override { return {260, 165}; }
    /// Where `x` lies in this widget, halfway up the axes.
    QPoint pointAt(double x) const;

Q_SIGNALS:
    void clicked(double x);

protected:
    void mousePressEvent(QMouseEvent* event) override;
    void changeEvent(QEvent* event) override;

private:
    void draw();
    void drawAxes();
    void drawLines();
    void drawBars();
    void drawMarks();

    ChartData m_data;
    QLabel* m_title;
    QLabel* m_placeholder;
    QCustomPlot* m_plot;
};

} // namespace kindred
