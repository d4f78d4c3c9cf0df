#pragma once

#include "session/workspace.h"
#include "ui/widgets/banner.h"

#include <QListWidget>

namespace kindred {

/// The question's runs, newest first, below the model that follows the labels. Choosing one puts it
/// on show.
class RunList : public QListWidget {
    Q_OBJECT

public:
    RunList(Workspace& workspace, Banner& banner);

    QSize sizeHint() const override { return {250, 170}; }

    /// Letters are commands here, not a search.
    void keyboardSearch(const QString&) override {}

private:
    void refresh();

    Workspace* m_workspace;
};

} // namespace kindred
