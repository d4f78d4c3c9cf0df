#pragma once

#include "session/workspace.h"

#include <QWidget>

class QLabel;

namespace kindred {

/// Stands beside the cut's questions: how many images are wanted, and whether the cut is settled.
class CutPanel : public QWidget {
    Q_OBJECT

public:
    explicit CutPanel(const Workspace& workspace);

private:
    void refresh();

    const Workspace* m_workspace;
    QLabel* m_state;
    QLabel* m_figures;
};

} // namespace kindred
