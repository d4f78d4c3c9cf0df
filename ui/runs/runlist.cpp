#include "ui/runs/runlist.h"

#include "base/translation.h"
#include "base/words.h"
#include "results/runcompare.h"
#include "results/wording.h"
#include "ui/charts/look.h"
#include "ui/widgets/keymap.h"

#include <QFileInfo>
#include <QInputDialog>
#include <QKeyEvent>
#include <QMessageBox>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

QString gistOf(const RunSummary& run)
{
    if (!run.isDrift()) {
        return run.applied ? tr("saved model") : describeQuery(run);
    }
    const Verdict& verdict = run.driftResult().verdict;
    return verdict.drift() ? percentText(verdict.share.value) + tr(" shifted")
                           : nameOf(verdict.answer).replace(u'_', u' ');
}

QString titleOf(const RunSummary& run, const MethodRegistry& methods)
{
    if (!run.name.isEmpty()) {
        return run.name;
    }
    if (run.applied) {
        return QFileInfo(run.poolFolder).fileName();
    }
    const auto method = methods.find(run.methodName());
    return method ? QString::fromStdString((*method)->info().title) : run.methodName();
}

} // namespace

RunList::RunList(TaskSession& session, Scheduler& scheduler, Banner& banner)
    : m_session(&session), m_scheduler(&scheduler), m_banner(&banner)
{
    setObjectName("runs");
    setAccessibleName(tr("Runs"));
    setFrameShape(NoFrame);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setSpacing(1);
    // Queued, since choosing a row changes the run on show, and rows must outlive their own click.
    for (const auto signal : {&Runs::shownChanged, &Runs::historyChanged}) {
        connect(&session.runs(), signal, this, &RunList::refresh, Qt::QueuedConnection);
    }
    connect(this, &QListWidget::itemSelectionChanged, this, [this] {
        if (const QListWidgetItem* chosen = selectedItems().value(0)) {
            const qint64 id = chosen->data(Qt::UserRole).toLongLong();
            if (id == 0) {
                m_scheduler->catchUp();
            } else {
                m_session->runs().show(id);
            }
        }
    });
}

bool RunList::event(QEvent* event)
{
    const auto* key = dynamic_cast<QKeyEvent*>(event);
    if (key == nullptr || key->keyCombination() != keyFor(Qt::Key_F2)[0] ||
        m_session->runs().shown() == nullptr) {
        return QListWidget::event(event);
    }
    event->accept();
    if (event->type() == QEvent::KeyPress) {
        nameShownRun();
    }
    return true;
}

void RunList::nameShownRun()
{
    Runs& runs = m_session->runs();
    runs.keepThen([this, &runs](const Result<>& kept) {
        if (!m_banner->check(kept)) {
            return;
        }
        // A retrain may take the run's place while the dialog is open.
        const RunSummary run = runs.shown()->id == 0 ? runs.history().first() : *runs.shown();
        bool accepted = false;
        const QString name =
            QInputDialog::getText(window(), tr("Name run %1").arg(run.id), tr("Name"),
                                  QLineEdit::Normal, run.name, &accepted);
        if (accepted) {
            m_banner->check(runs.rename(run.id, name));
        }
    });
}

void RunList::deleteShownRun()
{
    const RunSummary run = *m_session->runs().shown();
    QMessageBox question(QMessageBox::Warning, tr("Delete the run"),
                         tr("Delete run %1, “%2”, for good? Your labels stay.")
                             .arg(QString::number(run.id), titleOf(run, m_session->methods())),
                         QMessageBox::Yes | QMessageBox::No, window());
    question.setTextFormat(Qt::PlainText);
    question.setDefaultButton(QMessageBox::No);
    if (question.exec() == QMessageBox::Yes) {
        m_banner->check(m_session->runs().remove(run.id));
    }
}

void RunList::refresh()
{
    const QSignalBlocker quiet(this);
    const Run* shown = m_session->runs().shown();
    clear();
    if (shown != nullptr && !shown->isDrift() && !shown->applied &&
        (shown->id == 0 || m_scheduler->retrains())) {
        auto* latest = new QListWidgetItem(tr("From your latest labels"), this);
        latest->setToolTip(plainTip(tr("Each retraining replaces this model. It is kept when you "
                                       "export, audit, compare or close the project.")));
        setCurrentItem(latest);
    }
    for (const RunSummary& run : m_session->runs().history()) {
        QString ending = run.training.ending == Ending::Finished
                             ? QString()
                             : u", "_s + nameOf(run.training.ending);
        if (run.hasBanks()) {
            ending.prepend(u", "_s + countText(run.training.stop.step, tr("round")));
        }
        auto* item = new QListWidgetItem(u"%1. %2, %3%4"_s.arg(QString::number(run.id),
                                                               titleOf(run, m_session->methods()),
                                                               gistOf(run), ending),
                                         this);
        item->setData(Qt::UserRole, run.id);
        QStringList details;
        if (run.applied) {
            details << tr("Saved model: ") + run.applied->model << tr("Folder: ") + run.poolFolder;
        }
        for (const auto& [name, value] : sheetOf(run)) {
            details << name + u": "_s + value;
        }
        item->setToolTip(plainTip((details + run.warnings).join(u'\n')));
        if (shown != nullptr && shown->id == run.id) {
            setCurrentItem(item);
        }
    }
}

} // namespace kindred
