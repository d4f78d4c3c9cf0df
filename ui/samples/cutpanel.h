#pragma once

#include "session/scheduler.h"

#include <QWidget>

class QLabel;

namespace kindred {

/// Stands beside the cut's questions: how many images are wanted, and whether the cut is settled.
class CutPanel : public QWidget {
    Q_OBJECT

public:
    CutPanel(const TaskSession& session, const Scheduler& scheduler);

private:
    void refresh();

    const TaskSession* m_session;
    const Scheduler* m_scheduler;
    QLabel* m_state;
    QLabel* m_figures;
};

} // namespace kindred
