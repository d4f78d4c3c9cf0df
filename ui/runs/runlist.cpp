#include "ui/runs/runlist.h"

#include "base/words.h"
#include "results/runcompare.h"
#include "results/wording.h"
#include "ui/charts/look.h"

#include <QFileInfo>
#include <QInputDialog>
#include <QMessageBox>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

QString gistOf(const RunSummary& run)
{
    if (!run.isDrift()) {
        return run.applied ? u"saved model"_s : describeQuery(run);
    }
    const Verdict& verdict = run.driftResult().verdict;
    return verdict.drift() ? percentText(verdict.share.value) + u" shifted"_s
                           : nameOf(verdict.answer).replace(u'_', u' ');
}

QString titleOf(const RunSummary& run)
{
    if (!run.name.isEmpty()) {
        return run.name;
    }
    return run.applied ? QFileInfo(run.poolFolder).fileName() : run.methodName();
}

} // namespace

RunList::RunList(TaskSession& session, Scheduler& scheduler, Banner& banner)
    : m_session(&session), m_scheduler(&scheduler), m_banner(&banner)
{
    setObjectName("runs");
    setAccessibleName(u"Runs"_s);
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
            QInputDialog::getText(window(), u"Name run %1"_s.arg(run.id), u"Name"_s,
                                  QLineEdit::Normal, run.name, &accepted);
        if (accepted) {
            m_banner->check(runs.rename(run.id, name));
        }
    });
}

void RunList::deleteShownRun()
{
    const RunSummary run = *m_session->runs().shown();
    QMessageBox question(QMessageBox::Warning, u"Delete the run"_s,
                         u"Delete run %1, “%2”, for good? Your labels stay."_s.arg(
                             QString::number(run.id), titleOf(run)),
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
        auto* latest = new QListWidgetItem(u"From your latest labels"_s, this);
        latest->setToolTip(plainTip(
            u"Each retraining replaces this model. It is kept when you export, audit, compare or close the project."_s));
        setCurrentItem(latest);
    }
    for (const RunSummary& run : m_session->runs().history()) {
        QString ending = run.training.ending == Ending::Finished
                             ? QString()
                             : u", "_s + nameOf(run.training.ending);
        if (run.hasBanks()) {
            ending.prepend(u", "_s + countText(run.training.stop.step, u"round"_s));
        }
        auto* item = new QListWidgetItem(
            u"%1. %2, %3%4"_s.arg(QString::number(run.id), titleOf(run), gistOf(run), ending),
            this);
        item->setData(Qt::UserRole, run.id);
        QStringList details;
        if (run.applied) {
            details << u"Saved model: "_s + run.applied->model << u"Folder: "_s + run.poolFolder;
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
