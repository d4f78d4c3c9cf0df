#pragma once

#include "session/tasksession.h"
#include "ui/widgets/banner.h"

class QSlider;

namespace kindred {

/// Moves the shown run's threshold, and counts the suggestions above it.
class ThresholdBar : public QWidget {
    Q_OBJECT

public:
    ThresholdBar(TaskSession& session, Banner& banner);

private:
    void showRun();
    void recount();

    TaskSession* m_session;
    QSlider* m_slider;
    QLabel* m_value;
    QLabel* m_note;
    QLabel* m_count;
};

} // namespace kindred
