#pragma once

#include "session/tasksession.h"
#include "ui/widgets/banner.h"

#include <QScrollArea>

class QCheckBox;
class QPushButton;
class QSpinBox;

namespace kindred {

/// Stands beside the audit's images: it draws them, gives the figures, and sets the threshold for
/// a wanted recall.
class AuditPanel : public QScrollArea {
    Q_OBJECT

public:
    AuditPanel(TaskSession& session, Banner& banner);

    /// Starts an audit, or adds to it, with as many images as its field says.
    void draw();

Q_SIGNALS:
    void drew();

protected:
    void showEvent(QShowEvent* event) override;

private:
    struct Texts {
        QString figures;
        QString advice;
    };

    QWidget* makeRecallRow();
    void showProgress();
    void showFigures();
    void showTexts(const Texts& texts);
    void end();

    TaskSession* m_session;
    Banner* m_banner;
    QLabel* m_progress;
    QLabel* m_figures;
    QLabel* m_advice;
    QSpinBox* m_count;
    QPushButton* m_draw;
    QPushButton* m_end;
    QSpinBox* m_recall;
    QCheckBox* m_surely;
    QWidget* m_recallRow;
    LatestJob m_job;
};

} // namespace kindred
