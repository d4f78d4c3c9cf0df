#include "bench/suites/benchscale.h"

#include "base/errors.h"
#include "bench/benchwindow.h"
#include "bench/driving.h"
#include "bench/generatedpool.h"
#include "bench/memorywatch.h"
#include "platform/paths.h"
#include "platform/process.h"
#include "ui/gallery/galleryview.h"

#include <QApplication>
#include <QLineEdit>
#include <QScrollBar>
#include <QSettings>
#include <QTemporaryDir>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

constexpr std::chrono::microseconds kFrame(16'667);
constexpr int kRepeats = 5;

/// Works the window as a person would, and times it.
class Driver {
public:
    Driver(Workspace& workspace, MainWindow& window)
        : m_workspace(&workspace), m_window(&window), m_gallery(window.findChild<GalleryView*>()),
          m_paint(*m_gallery->viewport())
    {
    }

    /// Until the suggestions are on screen, with their pictures.
    double open(const QString& project)
    {
        const auto start = Clock::now();
        m_window->open(project);
        runUntil([&] {
            const ItemId last = items().value(m_gallery->rowsInSight().second - 1);
            return m_gallery->thumbnails().find(last) != nullptr || !m_workspace->busy();
        });
        repaint();
        return since(start);
    }

    /// A frame is due every sixtieth of a second, with what `act` does in it. Its time runs from
    /// then until it is painted, so it includes whatever else holds up the window.
    Milliseconds frames(int count, const std::function<void(int)>& act)
    {
        Milliseconds times;
        for (auto due = Clock::now(); std::ssize(times) < count;
             due = std::max(due + kFrame, Clock::now())) {
            runUntil([&] { return Clock::now() >= due; });
            act(static_cast<int>(times.size()));
            repaint();
            times.push_back(since(due));
        }
        return times;
    }

    /// By the wheel's steps, by pages, and by dragging the bar through the whole pool.
    Milliseconds scroll()
    {
        QScrollBar* bar = m_gallery->verticalScrollBar();
        return frames(900, [&](int frame) {
            if (frame < 300) {
                bar->triggerAction(QScrollBar::SliderSingleStepAdd);
            } else if (frame < 600) {
                press(*m_gallery, Qt::Key_PageDown);
            } else {
                bar->setValue(bar->maximum() / 300 * (frame - 599));
            }
        });
    }

    /// Types each filter at ten keys a second, waits a second, and deletes it.
    Milliseconds filter()
    {
        Milliseconds times;
        for (const auto& entry : {std::pair{"nameFilter", u"kind1"_s},
                                  {"nameFilter", u"*7-kind*"_s},
                                  {"scoreFilter", u"<0.5"_s},
                                  {"scoreFilter", u">0.5"_s}}) {
            auto& field = *m_window->findChild<QLineEdit*>(entry.first);
            const QString& text = entry.second;
            const int typed = 6 * static_cast<int>(text.size());
            std::ranges::copy(frames(typed + 150,
                                     [&](int frame) {
                                         if (frame < typed && frame % 6 == 0) {
                                             press(field, Qt::Key_unknown, {}, text[frame / 6]);
                                         } else if (frame == typed + 75) {
                                             field.selectAll();
                                             press(field, Qt::Key_Backspace);
                                         }
                                     }),
                              std::back_inserter(times));
        }
        return times;
    }

    /// Answers the suggestions at 7.5 a second, while the model learns from them.
    Milliseconds label()
    {
        press(*m_gallery, Qt::Key_Home);
        return frames(1200, [&](int frame) {
            if (frame % 8 == 0) {
                answer();
            }
        });
    }

    /// From an answer to the new order on screen, with the pause that waits for more answers.
    double retrain()
    {
        const auto start = Clock::now();
        answer();
        return settle(start);
    }

    /// From `start` until "more like this" has shown its answer.
    double firstAlike(Clock::time_point start)
    {
        runUntil(
            [&] { return m_workspace->project().explorer().catalog() || !m_workspace->busy(); });
        showAlike();
        return since(start);
    }

    /// From `start` until a ranking that has learned from one more answer is on show.
    double firstRetrain(Clock::time_point start)
    {
        const ItemId item = items().value(m_gallery->currentIndex().row());
        answer();
        runUntil([&] {
            return m_workspace->session().runs().shown()->marks.contains(item) ||
                   !m_workspace->busy();
        });
        repaint();
        return since(start);
    }

    double findAlike()
    {
        press(*m_gallery, Qt::Key_PageDown);
        settle({});
        const auto start = Clock::now();
        showAlike();
        return since(start);
    }

    double run()
    {
        const auto start = Clock::now();
        press(*m_gallery, Qt::Key_R, Qt::ControlModifier);
        return settle(start);
    }

    double settle(Clock::time_point start)
    {
        runUntil([&] { return !m_workspace->busy(); });
        repaint();
        return since(start);
    }

private:
    const Items& items() const { return m_gallery->images().items(); }

    void showAlike()
    {
        press(*m_gallery, Qt::Key_L);
        runUntil([&] {
            return m_gallery->images().view() == View::Similar &&
                   m_gallery->currentIndex().row() == 0;
        });
        repaint();
    }

    void answer()
    {
        const ItemId item = items().value(m_gallery->currentIndex().row());
        press(*m_gallery, GeneratedPool::isWanted(item) ? Qt::Key_P : Qt::Key_X);
    }

    void repaint()
    {
        m_gallery->viewport()->update();
        m_paint.wait();
    }

    Workspace* m_workspace;
    MainWindow* m_window;
    GalleryView* m_gallery;
    PaintWatch m_paint;
};

Milliseconds repeated(const std::function<double()>& time)
{
    Milliseconds times(kRepeats);
    std::ranges::generate(times, time);
    return times;
}

} // namespace

Result<BenchReport> benchOpen(const Job& job)
{
    job.report({u"Opening the project"_s});
    const QTemporaryDir scratch;
    const QString copy = scratch.filePath(u"copy.kindred"_s);
    if (!QFile::copy(qEnvironmentVariable("KINDRED_PROJECT"), copy)) {
        return failure("Set KINDRED_PROJECT to a project that has a run of Find.");
    }
    QSettings::setPath(QSettings::NativeFormat, QSettings::UserScope, scratch.path());
    BenchWindow desk;
    Driver driver(desk.workspace, desk.window);
    BenchReport report{kTimesHeading, {}};
    const auto start = Clock::now();
    addTimes(u"gallery"_s, u"open to a usable gallery"_s, {driver.open(copy)}, report);
    if (const Run* shown = desk.workspace.session().runs().shown();
        shown == nullptr || shown->isDrift()) {
        return fail("The project does not open on a run of Find. %1", desk.problem);
    }
    addTimes(u"alike"_s, u"open to a first \"more like this\""_s, {driver.firstAlike(start)},
             report);
    addTimes(u"retrained"_s, u"open to a first retrained ranking"_s, {driver.firstRetrain(start)},
             report);
    addTimes(u"checked"_s, u"open until every file is checked"_s, {driver.settle(start)}, report);
    return report;
}

Result<BenchReport> benchScaleWindow(const QString& project, const QString& reference,
                                     const Job& job)
{
    job.report({u"Working the window"_s});
    // What this process has freed is no part of the window's memory.
    releaseFreedMemory();
    const MemoryWatch memory(QCoreApplication::applicationPid());
    QSettings::setPath(QSettings::NativeFormat, QSettings::UserScope, QFileInfo(project).path());
    BenchWindow desk;
    Workspace& workspace = desk.workspace;
    MainWindow& window = desk.window;
    const QString& problem = desk.problem;
    Driver driver(workspace, window);
    BenchReport report{
        u"The window, on the platform \"%1\".\n"_s.arg(QApplication::platformName()) +
            kTimesHeading,
        {}};
    const auto start = Clock::now();
    addTimes(u"reopen"_s, u"reopen to a usable gallery"_s, {driver.open(project)}, report);
    if (workspace.session().runs().shown() == nullptr) {
        return fail("The window has no ranking. %1", problem);
    }
    Milliseconds early;
    while (workspace.busy()) {
        std::ranges::copy(driver.frames(30,
                                        [&](int frame) {
                                            if (frame == 0) {
                                                press(*window.findChild<GalleryView*>(),
                                                      Qt::Key_Down);
                                            }
                                        }),
                          std::back_inserter(early));
    }
    addTimes(u"ready"_s, u"reopen until all is checked"_s, {since(start)}, report);
    addTimes(u"early_frames"_s, u"frames, browsing meanwhile"_s, early, report);
    addTimes(u"scroll_frames"_s, u"frames, scrolling"_s, driver.scroll(), report);
    addTimes(u"filter_frames"_s, u"frames, filtering"_s, driver.filter(), report);
    driver.settle({});
    addTimes(u"label_frames"_s, u"frames, labeling and retraining"_s, driver.label(), report);
    driver.settle({});
    addTimes(u"retrain"_s, u"Find, label to new ranking"_s,
             repeated([&] { return driver.retrain(); }), report);
    addTimes(u"alike"_s, u"more like this"_s, repeated([&] { return driver.findAlike(); }), report);
    const double inFind = memory.peakGigabytes();
    TRY(workspace.session().setTask(Task::Drift));
    TRY(workspace.addFolder(reference));
    TRY(workspace.session().book().setReferenceFolder(normalPath(reference), true));
    driver.settle({});
    addTimes(u"drift"_s, u"Drift, Run to saved result"_s, {driver.run()}, report);
    if (!problem.isEmpty() || workspace.session().runs().shown() == nullptr) {
        return fail("The window did not finish its work. %1", problem);
    }
    addTimes(u"drift_frames"_s, u"frames, labeling in Drift"_s, driver.label(), report);
    report.text += u"\n\nPeak memory of the window: %1 GB in Find, and %2 GB by the end of Drift."_s
                       .arg(inFind, 0, 'f', 2)
                       .arg(memory.peakGigabytes(), 0, 'f', 2);
    report.json[u"find_peak_gigabytes"_s] = inFind;
    report.json[u"peak_gigabytes"_s] = memory.peakGigabytes();
    return report;
}

} // namespace kindred
