#pragma once

#include <QWidget>

namespace kindred {

class ProjectActions;

/// What the window shows before a project is open.
class WelcomePage : public QWidget {
    Q_OBJECT

public:
    explicit WelcomePage(ProjectActions& actions);
};

} // namespace kindred
