#pragma once

#include "results/notes.h"
#include "session/workspace.h"
#include "ui/path/nextstep.h"

#include <QWidget>

class QLabel;
class QPushButton;
class QToolButton;

namespace kindred {

/// Stands above the gallery: the answer so far, its notes, and the next thing worth doing.
class AnswerBar : public QWidget {
    Q_OBJECT

public:
    explicit AnswerBar(Workspace& workspace);

    /// `view` is the one on show.
    void refresh(View view);
    bool hasNextStep() const;
    void takeNextStep();

Q_SIGNALS:
    void nextStepChosen(const NextStep& step);

private:
    void measure();
    void showAnswer();
    void showNotes();
    void listNotes();

    Workspace* m_workspace;
    QLabel* m_answer;
    QLabel* m_advice;
    QLabel* m_caution;
    QToolButton* m_notes;
    QPushButton* m_next;
    View m_view = View::All;
    NextStep m_step;
    /// Of the result on show.
    std::optional<AuditFigures> m_audit;
    LatestJob m_measuring;
    QList<Note> m_noteList;
};

} // namespace kindred
