#include "bench/driving.h"

#include <QApplication>
#include <QKeyEvent>
#include <QWidget>

using namespace Qt::StringLiterals;

namespace kindred {

double since(Clock::time_point start)
{
    return std::chrono::duration<double, std::milli>(Clock::now() - start).count();
}

void runUntil(const std::function<bool()>& done)
{
    QEventLoop loop;
    QTimer check;
    check.setTimerType(Qt::PreciseTimer);
    check.callOnTimeout([&] {
        if (done()) {
            loop.quit();
        }
    });
    check.start(1);
    loop.exec();
}

PaintWatch::PaintWatch(QWidget& widget)
{
    widget.installEventFilter(this);
}

void PaintWatch::wait()
{
    m_painted = false;
    runUntil([this] { return m_painted; });
}

bool PaintWatch::eventFilter(QObject*, QEvent* event)
{
    m_painted = m_painted || event->type() == QEvent::Paint;
    return false;
}

void press(QWidget& widget, Qt::Key key, Qt::KeyboardModifiers modifiers, const QString& text)
{
    QKeyEvent event(QEvent::KeyPress, key, modifiers, text);
    QApplication::sendEvent(&widget, &event);
}

void addTimes(const QString& key, const QString& name, Milliseconds times, BenchReport& report)
{
    std::ranges::sort(times);
    const auto at = [&](double share) {
        return times.at(qCeil(share * static_cast<double>(times.size())) - 1);
    };
    report.text +=
        QString::asprintf("\n%-34s %7.0f %7.0f %8.0f", qPrintable(name), at(0.5), at(0.99), at(1));
    report.json[key] =
        QJsonObject{{u"median_ms"_s, at(0.5)}, {u"p99_ms"_s, at(0.99)}, {u"slowest_ms"_s, at(1)}};
}

} // namespace kindred
