#pragma once

#include "session/tasksession.h"
#include "ui/widgets/banner.h"

#include <QToolButton>

namespace kindred {

/// Names the device that does the work, and lets a person choose another. The choice is remembered.
class DeviceButton : public QToolButton {
    Q_OBJECT

public:
    DeviceButton(TaskSession& session, Banner& banner);

private:
    /// `name` is as in `chooseDevice`. False if that device cannot be had now.
    bool use(const QString& name, Banner& banner);

    TaskSession* m_session;
    /// What it last put in the banner.
    QString m_complaint;
};

} // namespace kindred
