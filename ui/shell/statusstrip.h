#pragma once

#include "session/tasksession.h"

#include <QStatusBar>

class QLabel;
class QProgressBar;
class QToolButton;

namespace kindred {

/// The one place that shows progress, with Stop, the skipped files and the device.
class StatusStrip : public QStatusBar {
    Q_OBJECT

public:
    explicit StatusStrip(TaskSession& session);

    /// Shows `text` for a few seconds, beside any progress.
    void announce(const QString& text);

private:
    void refresh();
    void showSkipped();

    TaskSession* m_session;
    QLabel* m_text;
    QLabel* m_announcement;
    QProgressBar* m_bar;
    QToolButton* m_stop;
    QToolButton* m_resume;
    QToolButton* m_skipped;
    QTimer m_announcementTimer;
};

} // namespace kindred
