#include "ui/path/answerbar.h"

#include "base/words.h"
#include "ui/charts/look.h"
#include "ui/gallery/guidance.h"
#include "ui/path/answer.h"
#include "ui/widgets/keymap.h"
#include "ui/widgets/theme.h"

#include <QBoxLayout>
#include <QDialog>
#include <QDialogButtonBox>
#include <QLabel>
#include <QPushButton>
#include <QToolButton>

using namespace Qt::StringLiterals;

namespace kindred {

AnswerBar::AnswerBar(Workspace& workspace)
    : m_workspace(&workspace), m_answer(plainLabel()), m_advice(lineLabel()),
      m_caution(lineLabel()), m_notes(new QToolButton), m_next(new QPushButton(tr("Next"))),
      m_measuring(workspace.project().jobs(), JobRunner::Lane::ViewUpdates)
{
    m_answer->setObjectName("headline");
    m_answer->setFont(scaledFont(font(), 1.4, QFont::DemiBold));
    m_answer->setMinimumWidth(1);
    m_advice->setObjectName("advice");
    m_advice->setForegroundRole(QPalette::PlaceholderText);
    m_caution->setObjectName("caution");
    m_caution->setForegroundRole(QPalette::BrightText);
    m_notes->setObjectName("notes");
    m_notes->setText(tr("Notes"));
    m_next->setObjectName("next");
    m_next->setProperty("primary", true);
    m_notes->setFocusPolicy(Qt::TabFocus);
    m_next->setFocusPolicy(Qt::TabFocus);
    auto* texts = new QVBoxLayout;
    texts->setSpacing(2);
    for (QLabel* label : {m_answer, m_advice, m_caution}) {
        texts->addWidget(label);
    }
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(12, 7, 10, 3);
    layout->setSpacing(8);
    layout->addLayout(texts, 1);
    layout->addWidget(m_notes);
    layout->addWidget(m_next);

    const TaskSession* session = &workspace.session();
    connect(m_next, &QPushButton::clicked, this, &AnswerBar::takeNextStep);
    connect(m_notes, &QToolButton::clicked, this, &AnswerBar::listNotes);
    connect(&workspace.progress(), &LearningProgress::changed, this, &AnswerBar::showAnswer);
    connect(session, &TaskSession::taskRenamed, this, &AnswerBar::showAnswer);
    connect(session, &TaskSession::settingsChanged, this, &AnswerBar::showAnswer);
    connect(&session->auditor(), &Auditor::measuresChanged, this, &AnswerBar::measure);
    connect(&session->runs(), &Runs::thresholdChanged, this, &AnswerBar::measure);
    connect(&session->runs(), &Runs::shownChanged, this, [this] {
        m_audit.reset();
        showNotes();
        measure();
    });
    showNotes();
}

void AnswerBar::refresh(View view)
{
    m_view = view;
    showAnswer();
}

bool AnswerBar::hasNextStep() const
{
    return !m_next->isHidden();
}

void AnswerBar::takeNextStep()
{
    if (hasNextStep()) {
        // Taking the step replaces it.
        Q_EMIT nextStepChosen(NextStep(m_step));
    }
}

void AnswerBar::measure()
{
    const TaskSession& session = m_workspace->session();
    const Auditor& auditor = session.auditor();
    const Run& run = session.runs().ranking().run;
    const auto& ended = auditor.ended();
    const bool endedOnThis = ended && !auditor.started() &&
                             ended->measured(run.id, run.threshold) && ended->leftOut.isEmpty();
    m_measuring.compute<std::optional<AuditFigures>>(
        session.isLarge() && auditor.started(),
        [measure = auditor.measuring(), ranked = session.runs().ranked().size(),
         threshold = run.threshold,
         kept = endedOnThis ? std::optional(ended->figures) : std::nullopt] {
            // An audit that leaves out a later folder does not speak for the whole result.
            const std::vector<AuditImage> images = measure();
            return images.empty() || std::ssize(images) < ranked ? kept
                                                                 : auditFigures(images, threshold);
        },
        [this](const std::optional<AuditFigures>& figures) {
            m_audit = figures;
            showAnswer();
        });
}

void AnswerBar::showAnswer()
{
    const TaskSession& session = m_workspace->session();
    if (!session.project().isOpen()) {
        return;
    }
    if (const QString watched = watchAnswer(*m_workspace, m_view); !watched.isEmpty()) {
        m_answer->setText(watched);
        m_answer->setEnabled(true);
        m_advice->setText(
            tr("Choose an alarm in the Watch panel to see the images since it began."));
        m_next->hide();
        return;
    }
    m_answer->setText(answerOf(session, m_audit));
    m_answer->setDisabled(session.runs().shown() != nullptr && session.runs().stale());

    m_step = nextStepOf(*m_workspace, m_view);
    const bool underWay = m_step.kind == NextStep::Kind::Show && m_step.view == m_view;
    m_next->setHidden(underWay || m_step.kind == NextStep::Kind::None);
    if (hasNextStep()) {
        m_next->setText(m_step.title + u"  →"_s);
        m_next->setToolTip(withKeys(tr("The next step ({Ctrl+Return})")));
    }
    const bool saysProgress = underWay && isQueue(m_view) && m_workspace->progress().effect();
    QString advice =
        (hasNextStep() || saysProgress) && !isOfRounds(m_view) ? m_step.reason : QString();
    if (m_audit && session.task() == Task::Drift) {
        advice = describeAudit(*m_audit, Task::Drift);
    }
    m_advice->setText(advice.isEmpty() ? withKeys(hintFor(*m_workspace, m_view)) : advice);
}

void AnswerBar::showNotes()
{
    m_noteList = notesOf(m_workspace->session().runs().ranking().run);
    const Note first = m_noteList.value(0);
    m_caution->setText(first.serious ? first.text : QString());
    m_caution->setVisible(first.serious);
    m_notes->setText(countText(m_noteList.size(), tr("note")));
    m_notes->setHidden(m_noteList.isEmpty());
}

void AnswerBar::listNotes()
{
    auto* dialog = new QDialog(this);
    dialog->setObjectName("noteList");
    dialog->setWindowTitle(tr("Notes on this result"));
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    auto* layout = new QVBoxLayout(dialog);
    layout->setSpacing(10);
    for (const Note& note : std::as_const(m_noteList)) {
        QLabel* label = plainLabel(note.text);
        label->setForegroundRole(note.serious ? QPalette::BrightText : QPalette::WindowText);
        label->setTextInteractionFlags(Qt::TextSelectableByMouse);
        layout->addWidget(label);
    }
    auto* close = new QDialogButtonBox(QDialogButtonBox::Close);
    connect(close, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
    layout->addWidget(close);
    dialog->open();
}

} // namespace kindred
