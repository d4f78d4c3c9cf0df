#pragma once

#include "ui/gallery/views.h"

#include <QWidget>

class QToolButton;

namespace kindred {

/// Shows the stages of a job and where the person is, and leads to any of them.
class StageBar : public QWidget {
    Q_OBJECT

public:
    StageBar();

    /// The stages after the first need a result.
    void showStage(Stage stage, bool hasResult);

Q_SIGNALS:
    void chosen(Stage stage);

private:
    QList<QToolButton*> m_buttons;
};

} // namespace kindred
