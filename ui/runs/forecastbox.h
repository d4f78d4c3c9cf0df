#pragma once

#include "session/tasksession.h"
#include "ui/widgets/banner.h"

class QPushButton;

namespace kindred {

/// Says how long a network will train, and offers one that was stopped. It is hidden, and does no
/// work, while the settings train only a head.
class ForecastBox : public QWidget {
    Q_OBJECT

public:
    ForecastBox(TaskSession& session, Banner& banner);

private:
    void refresh();
    void showForecast(const Forecast& forecast);

    TaskSession* m_session;
    QLabel* m_text;
    QPushButton* m_useSoFar;
    LatestJob m_job;
    /// The network that was last timed, and its `TrainingCost::secondsPerPass`.
    EncoderChoice m_timed;
    std::optional<double> m_secondsPerPass;
    int m_epochsSoFar = 0;
};

} // namespace kindred
