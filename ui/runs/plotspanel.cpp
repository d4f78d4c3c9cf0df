#include "ui/runs/plotspanel.h"

#include "base/errors.h"
#include "ui/charts/runcharts.h"

#include <QBoxLayout>
#include <QHBoxLayout>
#include <QToolButton>
#include <Qt>

namespace kindred {

PlotsPanel::PlotsPanel(TaskSession& session)
    : m_session(&session),
      m_rate(new Chart("ratePlot",
                       tr("The share of the pool that scores 0.5 or more, and the share that is "
                          "expected, which the papers call the prior π. Training pulls the one to "
                          "the other, so their meeting does not show that the prior is right."))),
      m_loss(
          new Chart("lossPlot", tr("Before weighting. In Dist-PU, alignment is R_lab / 2π, entropy "
                                   "is E H(s), mixup is L_mix, and mixed entropy is E H(s′)."))),
      m_entropy(new Chart(
          "entropyPlot",
          tr("−Σ λ ln λ over the eigenvalues of the covariance of the set (the bank) that is "
             "unlike your examples. The paper's recipe stops when it first falls."))),
      m_banks(new Chart(
          "bankPlot",
          tr("The pool's images in each set, which S-PUNA calls a bank, without your examples."))),
      m_batches(new Chart("batchPlot", tr("Each batch that this saved model has scored, with the "
                                          "range of its share. Click one to see its images."))),
      m_roc(new Chart("rocPlot",
                      tr("An estimated curve comes from examples that a model did not see. It "
                         "flatters if they are the easy cases. A measured curve comes from an "
                         "audit, a file of known answers or the folders ticked under Known."))),
      m_histogram(
          new Chart("scorePlot", tr("The count axis is logarithmic. Scores rank images, and are "
                                    "chances only where the title says calibrated."))),
      m_more(new QToolButton), m_rocJob(session.project().jobs(), JobRunner::Lane::ViewUpdates)
{
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(0, 0, 0, 0);
    layout->setSpacing(2);
    for (Chart* chart : {m_rate, m_entropy, m_roc, m_histogram, m_loss, m_banks}) {
        layout->addWidget(chart, 1);
        connect(chart, &Chart::clicked, this, [this](double step) {
            Q_EMIT roundChosen(m_session->runs().shown()->history.roundAt(step));
        });
    }
    layout->insertWidget(0, m_batches, 2);
    m_more->setObjectName("morePlots");
    m_more->setText(tr("More"));
    m_more->setToolTip(tr("Also show the loss terms, the set sizes and the scores."));
    m_more->setCheckable(true);
    auto* rivals = new QToolButton;
    rivals->setText(tr("Methods…"));
    rivals->setToolTip(tr("Compare this method with its rivals on your images."));
    auto* fold = new QToolButton;
    fold->setText(tr("Hide"));
    auto* buttons = new QVBoxLayout;
    buttons->setContentsMargins(2, 4, 4, 4);
    for (QToolButton* button : {fold, m_more, rivals}) {
        button->setFocusPolicy(Qt::TabFocus);
        button->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
        buttons->addWidget(button);
    }
    buttons->addStretch();
    layout->addLayout(buttons);
    connect(m_more, &QToolButton::toggled, this, &PlotsPanel::refresh);
    connect(rivals, &QToolButton::clicked, this, &PlotsPanel::rivalsWanted);
    connect(fold, &QToolButton::clicked, this, &PlotsPanel::dismissed);
    connect(&session, &TaskSession::taskChanged, rivals,
            [rivals, &session] { rivals->setHidden(session.sorts()); });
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
    m_loss->setVisible(!banks && hasSteps && m_more->isChecked());
    m_entropy->setVisible(banks);
    m_banks->setVisible(banks && m_more->isChecked());
    m_histogram->setVisible(!banks || m_more->isChecked());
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
