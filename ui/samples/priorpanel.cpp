#include "ui/samples/priorpanel.h"

#include "base/errors.h"
#include "base/translation.h"
#include "base/words.h"
#include "pipeline/priorsweep.h"
#include "results/priorsample.h"
#include "results/wording.h"
#include "ui/charts/chart.h"
#include "ui/charts/look.h"

#include <QBoxLayout>
#include <QLabel>

namespace kindred {
namespace {

/// With this many, the 90% range lies within a factor of 1.7 of the estimate.
constexpr qint64 kEnoughHits = 10;

QString describeSample(const SampleCount& sample, const Run* run)
{
    QString text = sample.size == 0
                       ? tr("No answers yet.")
                       : tr("%1 wanted in %2.")
                             .arg(countText(sample.hits), countText(sample.size, tr("answer")));
    if (run != nullptr && run->prior.source == Prior::Source::Given) {
        return text + tr(" The share that you typed overrules the sample.");
    }
    if (run != nullptr && sample.hits < kEnoughHits) {
        const double more = static_cast<double>(kEnoughHits - sample.hits) / run->prior.value;
        text += tr(" Ten wanted ones settle it well: about %1 more.")
                    .arg(countText(qint64{10} * qCeil(more / 10), tr("answer")));
    }
    return text + tr(" Skip none, since later answers would not count.");
}

ChartData sweepChart(const QList<SweepPoint>& points, const QString& placeholder)
{
    ChartData chart{tr("The result at other shares"), placeholder, tr("expected share, %"),
                    tr("images")};
    if (points.isEmpty()) {
        return chart;
    }
    chart.lines = {{tr("suggested"), {}, {}}, {tr("of those, suggested now"), {}, {}}};
    for (const SweepPoint& point : points) {
        chart.lines[0].x << 100 * point.prior;
        chart.lines[0].y << static_cast<double>(point.suggested);
        chart.lines[1].y << static_cast<double>(point.shared);
    }
    chart.lines[1].x = chart.lines[0].x;
    chart.x = {0, 103 * points.last().prior};
    chart.y.high = std::max(1.0, 1.3 * std::ranges::max(chart.lines[0].y));
    return chart;
}

} // namespace

PriorPanel::PriorPanel(TaskSession& session, const Scheduler& scheduler)
    : m_session(&session), m_scheduler(&scheduler), m_prior(boldLabel()), m_sample(plainLabel()),
      m_chart(new Chart("sweepPlot",
                        tr("The model is trained at five priors across the range. Each point "
                           "counts the unlabeled images that then score 0.5 or more."))),
      m_sweep(session.project().jobs(), JobRunner::Lane::Heavy)
{
    m_prior->setObjectName("priorText");
    m_sample->setObjectName("sampleText");
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(6, 6, 6, 0);
    layout->addWidget(m_prior);
    layout->addWidget(m_sample);
    layout->addWidget(m_chart, 1);

    const Runs* runs = &session.runs();
    connect(&session.runs(), &Runs::staleChanged, m_prior, &QWidget::setDisabled);
    // Training must not wait for the sweep.
    connect(&session, &TaskSession::labelsChanged, this, [this] {
        if (m_scheduler->retrains()) {
            m_sweep.drop();
        }
        refreshTexts();
    });
    connect(runs, &Runs::runningChanged, this, [this] { m_sweep.drop(); });
    connect(runs, &Runs::shownChanged, this, [this] {
        m_sweep.drop();
        m_swept = false;
        refreshTexts();
        // By then it is known whether another retrain follows.
        QTimer::singleShot(0, this, &PriorPanel::sweep);
    });
    connect(&session.project().explorer(), &Explorer::catalogChanged, this, &PriorPanel::sweep);
    connect(&session.project().explorer(), &Explorer::catalogChanged, this,
            &PriorPanel::refreshTexts);
}

void PriorPanel::showEvent(QShowEvent*)
{
    m_session->project().explorer().wantCatalog();
    refreshTexts();
    sweep();
}

void PriorPanel::hideEvent(QHideEvent*)
{
    m_sweep.drop();
    m_chart->setData(m_swept ? m_chart->data() : sweepChart({}, {}));
}

void PriorPanel::refreshTexts()
{
    if (!isVisible()) {
        return;
    }
    const Run* run = m_session->runs().ranking().run.applied ? nullptr : m_session->runs().shown();
    const auto catalog = m_session->project().explorer().wholeCatalog();
    m_prior->setText(run == nullptr ? tr("There is no estimate before the first pick.")
                                    : capitalized(describePrior(run->prior)));
    m_sample->setText(describeSample(
        catalog ? countSample(catalog->randomOrder, m_session->book().marks()) : SampleCount(),
        run));
}

void PriorPanel::sweep()
{
    const Runs& runs = m_session->runs();
    if (!isVisible() || m_swept || m_sweep.active()) {
        return;
    }
    const LearnRequest request = m_session->request();
    if (runs.shown() == nullptr || runs.shown()->applied ||
        !m_session->project().explorer().wholeCatalog() || request.picks.isEmpty()) {
        m_chart->setData(sweepChart({}, tr("This needs a pick and an embedded pool.")));
        return;
    }
    if (m_chart->data().lines.isEmpty()) {
        m_chart->setData(sweepChart({}, tr("Trying other shares…")));
    }
    if (runs.retraining() || runs.running() || m_scheduler->waiting()) {
        return;
    }
    m_sweep.start<QList<SweepPoint>>(
        [request, shown = *runs.shown(), methods = &m_session->methods()](const Job& job) {
            return sweepPrior(request, shown, *methods, job);
        },
        [this](const Result<QList<SweepPoint>>& points) {
            m_swept = points.has_value();
            m_chart->setData(points ? sweepChart(*points, {})
                                    : sweepChart({}, messageOf(points.error())));
        });
}

} // namespace kindred
