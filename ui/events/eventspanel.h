#pragma once

#include "results/events.h"
#include "session/tasksession.h"

#include <QTimer>
#include <QWidget>

namespace kindred {

class Chart;
class EventTable;

/// The events that have a hit, as a table and as plots over time, by hour and by folder. It works
/// only while it is on screen.
class EventsPanel : public QWidget {
    Q_OBJECT

public:
    explicit EventsPanel(TaskSession& session);

Q_SIGNALS:
    /// A bar or a row was chosen. `name` says which.
    void chosen(const Items& items, const QString& name);

protected:
    void showEvent(QShowEvent* event) override;

private:
    static constexpr int kPlots = 3;

    struct Tally {
        Run run;
        QList<Event> events;
        std::array<QList<EventBin>, kPlots> bins;
    };

    static Tally tallyOf(const Run& run, const Labels& labels, const SortLabels& sortLabels);
    void recount();
    void showTally();
    void choose(const EventBin& bin);

    TaskSession* m_session;
    EventTable* m_rows;
    std::array<Chart*, kPlots> m_plots;
    LatestJob m_job;
    QTimer m_pause;
    Tally m_tally;
};

} // namespace kindred
