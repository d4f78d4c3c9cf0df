#include "ui/runs/plotspanel.h"

#include "base/errors.h"
#include "ui/charts/runcharts.h"

#include <QBoxLayout>
#include <QHBoxLayout>
#include <Qt>

using namespace Qt::StringLiterals;

namespace kindred {

PlotsPanel::PlotsPanel(TaskSession& session)
    : m_session(&session),
      m_rate(new Chart("ratePlot",
                       u"The share of the pool that scores 0.5 or more, and the prior π. "
                       "Training pulls the one to the other, so their meeting does not "
                       "show that the prior is right."_s)),
      m_loss(new Chart("lossPlot",
                       u"Before weighting. In Dist-PU, alignment is R_lab / 2π, entropy is E H(s), "
                       "mixup is L_mix, and mixed entropy is E H(s′)."_s)),
      m_entropy(new Chart(
          "entropyPlot",
          u"−Σ λ ln λ over the eigenvalues of the covariance of the bank that is unlike your examples. The paper's recipe stops when it first falls."_s)),
      m_banks(new Chart("bankPlot", u"The pool's images in each bank, without your examples."_s)),
      m_batches(new Chart(
          "batchPlot",
          u"Each batch that this saved model has scored, with the range of its share. Click one to see its images."_s)),
      m_roc(new Chart("rocPlot",
                      u"An estimated curve comes from examples that a model did not see. It "
                      "flatters if they are the easy cases. A measured curve comes "
                      "from an audit, a truth file or the folders ticked as truth."_s)),
      m_histogram(new Chart("scorePlot", u"The count axis is logarithmic. Scores rank images, and "
                                         "are chances only where the title says calibrated."_s)),
      m_rocJob(session.project().jobs(), JobRunner::Lane::ViewUpdates)
{
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(0, 0, 0, 0);
    layout->setSpacing(2);
    for (Chart* chart : {m_rate, m_loss, m_entropy, m_banks, m_roc, m_histogram}) {
        layout->addWidget(chart, 1);
        connect(chart, &Chart::clicked, this, [this](double step) {
            Q_EMIT roundChosen(m_session->runs().shown()->history.roundAt(step));
        });
    }
    layout->insertWidget(0, m_batches, 2);
    connect(m_batches, &Chart::clicked, this, &PlotsPanel::showBatch);
    const Runs* runs = &session.runs();
    for (const auto signal :
         {&Runs::stepped, &Runs::shownChanged, &Runs::runningChanged, &Runs::roundChanged}) {
        connect(runs, signal, this, &PlotsPanel::refresh);
    }
    connect(&session.runs(), &Runs::staleChanged, this, [this, runs](bool stale) {
        // A run that is under way draws its own steps.
        for (Chart* chart : {m_roc, m_histogram}) {
            chart->setDisabled(stale && !runs->running());
        }
    });
    connect(runs, &Runs::thresholdChanged, this, &PlotsPanel::refreshHistogram);
    connect(&session, &TaskSession::truthChanged, this, &PlotsPanel::refresh);
    connect(&session.auditor(), &Auditor::measuresChanged, this, &PlotsPanel::refreshRoc);
    refresh();
}

void PlotsPanel::refresh()
{
    const Run* run = m_session->runs().latest();
    const Runs& runs = m_session->runs();
    const Task task = m_session->task();
    const auto showSteps = [&](Chart* chart, ChartData shown) {
        if (runs.hasRounds() && run == runs.shown()) {
            shown.cursor = run->history.rounds()[runs.round()].step;
        }
        chart->setData(std::move(shown));
    };
    const bool banks = run == nullptr ? task == Task::Drift : run->hasBanks();
    const bool applied = run != nullptr && run->applied;
    m_batches->setData(
        batchChart(run, applied ? batchesLike(*run, runs.history()) : QList<RunSummary>()));
    m_batches->setVisible(!m_batches->data().isEmpty());
    const bool hasSteps = !applied && !m_session->sorts();
    m_rate->setVisible(hasSteps);
    m_loss->setVisible(!banks && hasSteps);
    m_entropy->setVisible(banks);
    m_banks->setVisible(banks);
    showSteps(m_rate, rateChart(run, task));
    showSteps(m_loss, lossChart(run));
    showSteps(m_entropy, entropyChart(run, task));
    showSteps(m_banks, bankChart(run));
    refreshRoc();
    refreshHistogram();
}

void PlotsPanel::showBatch(double place)
{
    Runs& runs = m_session->runs();
    const qint64 id = batchesLike(*runs.shown(), runs.history()).value(qRound(place) - 1).id;
    if (id != 0) {
        runs.show(id);
    }
}

void PlotsPanel::refreshRoc()
{
    const Runs& runs = m_session->runs();
    const bool audited = m_session->auditor().started() && runs.latest() == runs.shown();
    const Labels& truth = m_session->truth();
    m_rocJob.compute<ChartData>(
        m_session->isLarge() && (audited || !truth.isEmpty()),
        [run = runs.latest() == nullptr ? std::nullopt : std::optional(*runs.latest()),
         task = m_session->task(), truth, audited, measure = m_session->auditor().measuring()] {
            return rocChart(run ? &*run : nullptr, task, truth,
                            audited ? auditRoc(measure()) : std::nullopt);
        },
        [this](ChartData chart) {
            m_roc->setData(std::move(chart));
            m_roc->setVisible(!m_roc->data().isEmpty() ||
                              (m_batches->data().isEmpty() && !m_session->sorts()));
        });
}

void PlotsPanel::refreshHistogram()
{
    m_histogram->setData(histogramChart(m_session->runs().latest(), m_session->task()));
}

} // namespace kindred
