#pragma once

#include "session/scheduler.h"

#include <QWidget>

class QLabel;

namespace kindred {

class Chart;

/// Stands beside the random sample: the prior, what the sample says, and how much the result
/// depends on it. It does no work while it is hidden.
class PriorPanel : public QWidget {
    Q_OBJECT

public:
    PriorPanel(TaskSession& session, const Scheduler& scheduler);

protected:
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;

private:
    void refreshTexts();
    void sweep();

    TaskSession* m_session;
    const Scheduler* m_scheduler;
    QLabel* m_prior;
    QLabel* m_sample;
    Chart* m_chart;
    LatestJob m_sweep;
    /// Whether the chart is of the run on show.
    bool m_swept = false;
};

} // namespace kindred
