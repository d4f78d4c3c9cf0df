#pragma once

// For the benchmarks that work the window.

#include "bench/benchmarks.h"

#include <QObject>

#include <chrono>

class QWidget;

namespace kindred {

using Clock = std::chrono::steady_clock;
using Milliseconds = std::vector<double>;

/// In milliseconds.
double since(Clock::time_point start);

/// Lets the window go on until `done`, which is asked every millisecond.
void runUntil(const std::function<bool()>& done);

/// Waits for a widget to be painted.
class PaintWatch : public QObject {
public:
    explicit PaintWatch(QWidget& widget);

    void wait();
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    bool m_painted = false;
};

void press(QWidget& widget, Qt::Key key, Qt::KeyboardModifiers modifiers = {},
           const QString& text = {});

/// The heading of such rows.
constexpr QLatin1StringView
    kTimesHeading("milliseconds                        median     99%  slowest");
void addTimes(const QString& key, const QString& name, Milliseconds times, BenchReport& report);

} // namespace kindred
