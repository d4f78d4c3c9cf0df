#pragma once

#include "session/workspace.h"
#include "ui/widgets/banner.h"

#include <QComboBox>

namespace kindred {

/// Chooses what Find looks for, among the project's concepts.
class ConceptBox : public QComboBox {
    Q_OBJECT

public:
    ConceptBox(Workspace& workspace, Banner& banner);

    /// Both ask for the name.
    void add();
    void rename();
    void goToNext();

private:
    void choose(int index);
    void refresh();

    Workspace* m_workspace;
    Banner* m_banner;
};

} // namespace kindred
