#pragma once

#include "ui/widgets/banner.h"
#include "workflows/workspace.h"

#include <QListWidget>

namespace kindred {

/// The project's runs, newest first. Choosing one puts it on show.
class RunList : public QListWidget {
    Q_OBJECT

public:
    RunList(Runs& runs, Banner& banner);

    QSize sizeHint() const override { return {250, 170}; }

private:
    void refresh();

    Runs* m_runs;
};

} // namespace kindred
