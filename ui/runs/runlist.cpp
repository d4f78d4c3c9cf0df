#include "ui/runs/runlist.h"

#include "base/words.h"
#include "results/runcompare.h"
#include "ui/charts/look.h"

#include <QFileInfo>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

QString gistOf(const Run& run)
{
    if (!run.shift) {
        return run.applied ? u"saved model"_s : countText(run.pickCount, u"pick"_s);
    }
    const Verdict& verdict = run.shift->verdict;
    return verdict.drift() ? percentText(verdict.share.value) + u" shifted"_s
                           : nameOf(verdict.answer).replace(u'_', u' ');
}

} // namespace

RunList::RunList(Workspace& workspace, Banner& banner) : m_workspace(&workspace)
{
    setObjectName("runs");
    setAccessibleName(u"Runs"_s);
    setFrameShape(NoFrame);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setSpacing(1);
    // Queued, since choosing a row changes the run on show, and rows must outlive their own click.
    for (const auto signal : {&Runs::shownChanged, &Runs::historyChanged}) {
        connect(&workspace.runs(), signal, this, &RunList::refresh, Qt::QueuedConnection);
    }
    connect(this, &QListWidget::itemSelectionChanged, this, [this, &banner] {
        if (const QListWidgetItem* chosen = selectedItems().value(0)) {
            const qint64 id = chosen->data(Qt::UserRole).toLongLong();
            if (id == 0) {
                m_workspace->retrainer().catchUp();
            } else {
                banner.check(m_workspace->runs().show(id));
            }
        }
    });
}

void RunList::refresh()
{
    const QSignalBlocker quiet(this);
    const Run* shown = m_workspace->runs().shown();
    clear();
    if (shown != nullptr && !shown->shift && !shown->applied &&
        (shown->id == 0 || m_workspace->retrainer().enabled())) {
        auto* latest = new QListWidgetItem(u"From your latest labels"_s, this);
        latest->setToolTip(plainTip(
            u"Each retraining replaces this model. It is kept when you export, audit, compare or close the project."_s));
        setCurrentItem(latest);
    }
    for (const Run& run : m_workspace->runs().history()) {
        QString ending = run.ending == Ending::Finished ? QString() : u", "_s + nameOf(run.ending);
        if (run.hasBanks()) {
            ending.prepend(u", "_s + countText(run.stop.step, u"round"_s));
        }
        auto* item =
            new QListWidgetItem(u"%1. %2, %3%4"_s.arg(QString::number(run.id),
                                                      run.applied ? QFileInfo(run.pool).fileName()
                                                                  : run.settings.method,
                                                      gistOf(run), ending),
                                this);
        item->setData(Qt::UserRole, run.id);
        QStringList details;
        if (run.applied) {
            details << u"Saved model: "_s + run.applied->model << u"Folder: "_s + run.pool;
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
