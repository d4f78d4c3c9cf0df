#pragma once

#include "session/scheduler.h"
#include "ui/widgets/banner.h"

#include <QListWidget>

namespace kindred {

/// The question's runs, newest first, below the model that follows the labels. Choosing one puts it
/// on show.
class RunList : public QListWidget {
    Q_OBJECT

public:
    RunList(TaskSession& session, Scheduler& scheduler, Banner& banner);

    /// Both ask first. A run that is named is kept.
    void nameShownRun();
    void deleteShownRun();

    QSize sizeHint() const override { return {250, 170}; }

    /// Letters are commands here, not a search.
    void keyboardSearch(const QString&) override {}

protected:
    /// F2 names the run here, and the concept anywhere else.
    bool event(QEvent* event) override;

private:
    void refresh();

    TaskSession* m_session;
    Scheduler* m_scheduler;
    Banner* m_banner;
};

} // namespace kindred
