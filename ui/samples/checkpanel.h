#pragma once

#include "session/workspace.h"
#include "ui/gallery/views.h"
#include "ui/widgets/banner.h"

#include <QWidget>

class QToolButton;

namespace kindred {

class AuditPanel;

/// Stands beside the images of the Check stage. It has a section for each part that the job has,
/// whose title says how far that has come.
class CheckPanel : public QWidget {
    Q_OBJECT

public:
    CheckPanel(Workspace& workspace, Banner& banner);

    /// `view` is one of the blind ones.
    void showPart(View view);
    void startAudit();

    QSize sizeHint() const override { return {320, 400}; }

Q_SIGNALS:
    void partChosen(View view);

private:
    struct Part {
        View view;
        QToolButton* title;
        QWidget* body;
    };

    void refresh();
    QString stateOf(View view) const;

    const TaskSession* m_session;
    AuditPanel* m_audit;
    QList<Part> m_parts;
};

} // namespace kindred
