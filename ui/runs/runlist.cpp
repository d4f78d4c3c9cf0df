#include "ui/runs/runlist.h"

#include "base/words.h"
#include "ui/widgets/look.h"

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

QString gistOf(const Run& run)
{
    if (!run.shift) {
        return countText(run.pickCount, u"pick"_s);
    }
    const Verdict& verdict = run.shift->verdict;
    return verdict.drift() ? percentText(verdict.share.value) + u" shifted"_s
                           : nameOf(verdict.answer).replace(u'_', u' ');
}

} // namespace

RunList::RunList(Runs& runs, Banner& banner) : m_runs(&runs)
{
    setObjectName("runs");
    setAccessibleName(u"Runs"_s);
    setFrameShape(NoFrame);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setSpacing(1);
    // Queued, since choosing a row changes the run on show, and rows must outlive their own click.
    connect(&runs, &Runs::shownChanged, this, &RunList::refresh, Qt::QueuedConnection);
    connect(this, &QListWidget::itemSelectionChanged, this, [this, &banner] {
        if (const QListWidgetItem* chosen = selectedItems().value(0)) {
            banner.check(m_runs->show(chosen->data(Qt::UserRole).toLongLong()));
        }
    });
}

void RunList::refresh()
{
    const QSignalBlocker quiet(this);
    clear();
    for (const Run& run : m_runs->history()) {
        QString ending = run.ending == Ending::Finished ? QString() : u", "_s + nameOf(run.ending);
        if (run.hasBanks()) {
            ending.prepend(u", "_s + countText(run.stop.step, u"round"_s));
        }
        auto* item =
            new QListWidgetItem(u"%1. %2, %3%4"_s.arg(QString::number(run.id), run.settings.method,
                                                      gistOf(run), ending),
                                this);
        item->setData(Qt::UserRole, run.id);
        const QStringList details{
            QLocale().toString(run.started.toLocalTime(), QLocale::ShortFormat),
            u"Prior: "_s + describePrior(run.prior), u"Encoder: "_s + run.settings.encoder.name};
        item->setToolTip(plainTip((details + run.warnings).join(u'\n')));
        if (m_runs->shown() != nullptr && m_runs->shown()->id == run.id) {
            setCurrentItem(item);
        }
    }
}

} // namespace kindred
