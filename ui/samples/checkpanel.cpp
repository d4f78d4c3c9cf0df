#include "ui/samples/checkpanel.h"

#include "base/words.h"
#include "ui/charts/look.h"
#include "ui/samples/auditpanel.h"
#include "ui/samples/cutpanel.h"
#include "ui/samples/priorpanel.h"

#include <QBoxLayout>
#include <QToolButton>

using namespace Qt::StringLiterals;

namespace kindred {

CheckPanel::CheckPanel(Workspace& workspace, Banner& banner)
    : m_session(&workspace.session()), m_audit(new AuditPanel(workspace.session(), banner))
{
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(6, 6, 6, 6);
    layout->setSpacing(2);
    const auto add = [&](View view, const QString& help, QWidget* body) {
        auto* title = new QToolButton;
        title->setText(factsOf(view).inFind);
        title->setToolTip(plainTip(help));
        title->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
        title->setIconSize({10, 10});
        title->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
        title->setCheckable(true);
        connect(title, &QToolButton::clicked, this, [this, view] { Q_EMIT partChosen(view); });
        layout->addWidget(title);
        layout->addWidget(body, view == View::Cut ? 0 : 1);
        m_parts << Part{view, title, body};
    };
    add(View::Cut,
        tr("A few answers settle the threshold and the share of wanted images, which the papers "
           "call the prior."),
        new CutPanel(workspace.session(), workspace.scheduler()));
    add(View::Audit, tr("An audit: a stratified random sample that measures precision and recall."),
        m_audit);
    add(View::Prior,
        tr("A plain random sample that narrows the prior. You need it only if the range above the "
           "gallery is too wide."),
        new PriorPanel(workspace.session(), workspace.scheduler()));
    layout->addStretch();

    connect(m_audit, &AuditPanel::drew, this, [this] { Q_EMIT partChosen(View::Audit); });
    connect(m_session, &TaskSession::labelsChanged, this, &CheckPanel::refresh);
    connect(&m_session->runs(), &Runs::shownChanged, this, &CheckPanel::refresh);
    connect(&m_session->auditor(), &Auditor::changed, this, &CheckPanel::refresh);
}

void CheckPanel::showPart(View view)
{
    for (const Part& part : std::as_const(m_parts)) {
        const bool inJob = !factsOf(part.view).name(m_session->task()).isEmpty() &&
                           (part.view != View::Prior || !m_session->sorts());
        part.title->setVisible(inJob);
        part.title->setChecked(part.view == view);
        part.title->setArrowType(part.view == view ? Qt::DownArrow : Qt::RightArrow);
        part.body->setVisible(part.view == view);
    }
    refresh();
}

void CheckPanel::startAudit()
{
    m_audit->draw();
}

QString CheckPanel::stateOf(View view) const
{
    const Run* run = m_session->runs().shown();
    const Auditor& auditor = m_session->auditor();
    if (view == View::Cut) {
        return run != nullptr && run->cut() && run->cut()->settled() ? tr("settled") : QString();
    }
    if (view == View::Audit && auditor.started()) {
        return tr("%1 of %2")
            .arg(countText(auditor.answered()), countText(auditor.checks().size()));
    }
    if (view == View::Audit) {
        return auditor.ended() ? tr("done") : QString();
    }
    return tr("optional");
}

void CheckPanel::refresh()
{
    for (const Part& part : std::as_const(m_parts)) {
        const QString& name = factsOf(part.view).inFind;
        const QString state = stateOf(part.view);
        part.title->setText(state.isEmpty() ? name : u"%1  ·  %2"_s.arg(name, state));
    }
}

} // namespace kindred
