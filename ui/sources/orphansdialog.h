#pragma once

#include "session/tasksession.h"

#include <QDialog>

namespace kindred {

/// Lists the labels whose pictures have left the pool while others took their names.
class OrphansDialog : public QDialog {
    Q_OBJECT

public:
    OrphansDialog(TaskSession& session, QWidget* parent);
};

} // namespace kindred
