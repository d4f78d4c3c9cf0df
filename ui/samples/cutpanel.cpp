#include "ui/samples/cutpanel.h"

#include "base/words.h"
#include "results/wording.h"
#include "ui/charts/look.h"

#include <QLabel>
#include <QVBoxLayout>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

QString describeState(const Runs& runs, bool retrains)
{
    const Run* run = runs.shown();
    if (run == nullptr) {
        return u"Pick some images first."_s;
    }
    if (runs.stale()) {
        return u"Learning from your answers…"_s;
    }
    if (!run->cut()) {
        return run->prior.source == Prior::Source::Given && !run->applied
                   ? u"The prior that you typed sets the cut. Clear it to settle the cut by answers."_s
                   : u"This run keeps its own cut. Run the default method to settle one by answers."_s;
    }
    if (run->cut()->settled() && 20 * runs.aboveThreshold() > 19 * runs.ranked().size()) {
        return u"The cut is settled, and keeps nearly every image. If many are unwanted, the scores do not yet tell them apart: answer some in Unsure."_s;
    }
    if (run->cut()->settled()) {
        return u"The cut is settled. More answers would hardly improve it."_s;
    }
    return retrains ? u"The cut is not settled yet. About twenty answers usually do it."_s
                    : u"The cut is not settled yet. Press Run to learn from your answers."_s;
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
            ? u"not known yet"_s
            : describeCount({prior.value * size, prior.low * size, prior.high * size});
    return u"Wanted in all: %1.\nAnswers so far: %2.\n\n%3"_s.arg(
        wanted, countText(run->cut()->answers), describeCalibration(*run));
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
