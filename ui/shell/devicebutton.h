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
    /// `name` is as in `chooseDevice`.
    Result<> use(const QString& name);

    TaskSession* m_session;
};

} // namespace kindred
