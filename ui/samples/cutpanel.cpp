#include "ui/samples/cutpanel.h"

#include "base/translation.h"
#include "base/words.h"
#include "results/wording.h"
#include "ui/charts/look.h"

#include <QLabel>
#include <QVBoxLayout>

namespace kindred {
namespace {

QString describeState(const Runs& runs, bool retrains)
{
    const Run* run = runs.shown();
    if (run == nullptr) {
        return tr("Pick some images first.");
    }
    if (runs.stale()) {
        return tr("Learning from your answers…");
    }
    if (!run->cut()) {
        return run->prior.source == Prior::Source::Given && !run->applied
                   ? tr("The expected share that you typed sets the cut. Clear it to settle the "
                        "cut by answers.")
                   : tr("This run keeps its own cut. Run the default method to settle one by "
                        "answers.");
    }
    if (run->cut()->settled() && 20 * runs.aboveThreshold() > 19 * runs.ranked().size()) {
        return tr("The cut is settled, and keeps nearly every image. If many are unwanted, the "
                  "scores do not yet tell them apart: answer some in Unsure.");
    }
    if (run->cut()->settled()) {
        return tr("The cut is settled. More answers would hardly improve it.");
    }
    return retrains ? tr("The cut is not settled yet. About twenty answers usually do it.")
                    : tr("The cut is not settled yet. Press Run to learn from your answers.");
}

QString describeFigures(const Runs& runs)
{
    const Run* run = runs.shown();
    if (run == nullptr || !run->cut()) {
        return {};
    }
    if (run->foundNothing()) {
        return describeNothingFound(*run);
    }
    const auto size = static_cast<double>(runs.ranked().size());
    const Prior& prior = run->prior;
    const QString wanted =
        prior.source == Prior::Source::Assumed
            ? tr("not known yet")
            : describeCount({prior.value * size, prior.low * size, prior.high * size});
    return tr("Wanted in all: %1.\nAnswers so far: %2.\n\n%3")
        .arg(wanted, countText(run->cut()->answers), describeCalibration(*run));
}

} // namespace

CutPanel::CutPanel(const TaskSession& session, const Scheduler& scheduler)
    : m_session(&session), m_scheduler(&scheduler), m_state(boldLabel()), m_figures(plainLabel())
{
    m_state->setObjectName("cutState");
    m_figures->setObjectName("cutFigures");
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(6, 6, 6, 0);
    layout->addWidget(m_state);
    layout->addWidget(m_figures);
    layout->addStretch();
    connect(&session.runs(), &Runs::shownChanged, this, &CutPanel::refresh);
    connect(&session.runs(), &Runs::staleChanged, this, &CutPanel::refresh);
    refresh();
}

void CutPanel::refresh()
{
    m_state->setText(describeState(m_session->runs(), m_scheduler->retrains()));
    m_figures->setText(describeFigures(m_session->runs()));
    m_figures->setDisabled(m_session->runs().stale());
}

} // namespace kindred
