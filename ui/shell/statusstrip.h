#pragma once

#include "session/tasksession.h"
#include "ui/widgets/banner.h"

#include <QStatusBar>

class QBoxLayout;
class QLabel;
class QProgressBar;
class QToolButton;

namespace kindred {

/// The one place that shows progress, with Stop, the skipped files, the folded panels and the
/// device.
class StatusStrip : public QStatusBar {
    Q_OBJECT

public:
    StatusStrip(TaskSession& session, Banner& banner);

    /// Gives a panel that is folded away a button.
    void addToggle(QAction& toggle);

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
    QBoxLayout* m_toggles;
    QTimer m_announcementTimer;
};

} // namespace kindred
