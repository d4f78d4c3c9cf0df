#include "ui/shell/statusstrip.h"

#include "base/words.h"
#include "ui/charts/look.h"
#include "ui/shell/devicebutton.h"

#include <QBoxLayout>
#include <QDialog>
#include <QDialogButtonBox>
#include <QLabel>
#include <QPlainTextEdit>
#include <QProgressBar>
#include <QToolButton>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

constexpr int kBarSteps = 1000;

QToolButton* button(const char* name, const QString& text)
{
    auto* result = new QToolButton;
    result->setObjectName(name);
    result->setText(text);
    return result;
}

} // namespace

StatusStrip::StatusStrip(TaskSession& session, Banner& banner)
    : m_session(&session), m_text(plainLabel()), m_announcement(plainLabel()),
      m_bar(new QProgressBar), m_stop(button("stopWork", tr("Stop"))),
      m_resume(button("resume", tr("Resume"))), m_skipped(button("skipped", {})),
      m_toggles(new QHBoxLayout)
{
    setSizeGripEnabled(false);
    setContentsMargins(4, 0, 4, 0);
    m_text->setObjectName("status");
    for (QLabel* label : {m_text, m_announcement}) {
        label->setWordWrap(false);
        label->setIndent(6);
    }
    m_announcement->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    m_bar->setTextVisible(false);
    m_bar->setFixedSize(140, 6);
    // Buttons come before the text, whose length changes, so that they stay under the pointer.
    for (QWidget* widget : std::initializer_list<QWidget*>{m_stop, m_resume, m_bar, m_text}) {
        addPermanentWidget(widget);
    }
    addPermanentWidget(m_announcement, 1);
    addPermanentWidget(m_skipped);
    auto* toggles = new QWidget;
    toggles->setLayout(m_toggles);
    m_toggles->setContentsMargins(0, 0, 0, 0);
    m_toggles->setSpacing(2);
    addPermanentWidget(toggles);
    addPermanentWidget(new DeviceButton(session, banner));

    m_announcementTimer.setSingleShot(true);
    m_announcementTimer.callOnTimeout(m_announcement, &QLabel::clear);
    connect(m_stop, &QToolButton::clicked, &session.project().jobs(), &JobRunner::stopAll);
    connect(m_resume, &QToolButton::clicked, &session.project().pool(), &Pool::resume);
    connect(m_skipped, &QToolButton::clicked, this, &StatusStrip::showSkipped);
    connect(&session.project().jobs(), &JobRunner::tick, this, &StatusStrip::refresh);
    connect(&session.project().pool(), &Pool::changed, this, &StatusStrip::refresh);
    connect(&session.project().pool(), &Pool::skippedChanged, this, &StatusStrip::refresh);
    refresh();
}

void StatusStrip::addToggle(QAction& toggle)
{
    auto* opener = new QToolButton;
    opener->setDefaultAction(&toggle);
    opener->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    opener->setIconSize({14, 14});
    m_toggles->addWidget(opener);
}

void StatusStrip::announce(const QString& text)
{
    m_announcement->setText(m_text->text().isEmpty() ? text : u"·  "_s + text);
    m_announcementTimer.start(std::chrono::seconds(12));
}

void StatusStrip::refresh()
{
    const Pool& pool = m_session->project().pool();
    const auto progress = m_session->project().jobs().progress();
    const qsizetype found = pool.imageCount();
    const qsizetype skipped = pool.skipped().size();
    const bool paused = !progress && found > 0 && !pool.embedded();
    m_bar->setVisible(progress.has_value());
    m_stop->setVisible(progress.has_value());
    m_stop->setText(pool.embedding() && !m_session->runs().running() ? tr("Pause") : tr("Stop"));
    m_resume->setVisible(paused);
    const PassedOver rest = pool.passedOver();
    QStringList left;
    if (const qsizetype unread = skipped + rest.unreadable.size(); unread > 0) {
        left << countText(unread, tr("file")) + tr(" skipped");
    }

    if (rest.others > 0) {
        left << countText(rest.others, tr("other file"));
    }
    m_skipped->setVisible(!left.isEmpty());
    m_skipped->setText(left.isEmpty() ? tr("Skipped files") : left.join(u", "_s));
    if (progress) {
        m_text->setText(progress->text());
        m_bar->setMaximum(progress->total > 0 ? kBarSteps : 0);
        m_bar->setValue(
            static_cast<int>(kBarSteps * progress->done / std::max(1LL, progress->total)));
    } else if (paused) {
        m_text->setText(tr("Embedding is paused. What it has done is kept."));
    } else {
        m_text->setText(found > 0 ? countText(found - skipped, tr("image")) + tr(" ready")
                                  : QString());
    }
}

void StatusStrip::showSkipped()
{
    const PassedOver rest = m_session->project().pool().passedOver();
    QMap<QString, QString> reasons = m_session->project().pool().skipped();
    reasons.insert(rest.unreadable);
    QStringList lines;
    for (const auto& [path, reason] : reasons.asKeyValueRange()) {
        lines << u"%1\n    %2"_s.arg(path, reason);
    }
    auto* dialog = new QDialog(this);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(tr("Skipped files"));
    dialog->resize(680, lines.isEmpty() ? 0 : 360);
    auto* list = new QPlainTextEdit(lines.join(u'\n'));
    list->setReadOnly(true);
    auto* close = new QDialogButtonBox(QDialogButtonBox::Close);
    connect(close, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
    auto* layout = new QVBoxLayout(dialog);
    layout->addWidget(plainLabel(
        tr("%1 found. %2 %3")
            .arg(countText(m_session->project().pool().imageCount(), tr("image file")), rest.text(),
                 lines.isEmpty() ? tr("Every image could be read.")
                                 : tr("These could not be used, and get no score:"))
            .simplified()));
    layout->addWidget(list);
    list->setHidden(lines.isEmpty());
    layout->addWidget(close);
    dialog->show();
}

} // namespace kindred
