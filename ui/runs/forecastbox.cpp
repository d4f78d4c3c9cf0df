#include "ui/runs/forecastbox.h"

#include "base/errors.h"
#include "base/words.h"
#include "ui/charts/look.h"

#include <QBoxLayout>
#include <QLabel>
#include <QPushButton>

namespace kindred {

ForecastBox::ForecastBox(TaskSession& session, Banner& banner)
    : m_session(&session), m_text(boldLabel()),
      m_useSoFar(new QPushButton(tr("Score with the network so far"))),
      m_job(session.project().jobs(), JobRunner::Lane::Heavy)
{
    m_text->setObjectName("forecast");
    m_text->setToolTip(plainTip(tr("From a few timed steps of the network on this device.")));
    m_useSoFar->setObjectName("useSoFar");
    m_useSoFar->setToolTip(plainTip(tr("The checkpoint stays, so Run can still take it further.")));
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(0, 0, 0, 0);
    layout->addWidget(m_text);
    layout->addWidget(m_useSoFar);
    hide();

    connect(m_useSoFar, &QPushButton::clicked, this,
            [this, &banner] { banner.check(m_session->run(m_epochsSoFar)); });
    for (const auto signal :
         {&TaskSession::settingsChanged, &TaskSession::labelsChanged, &TaskSession::taskChanged}) {
        connect(&session, signal, this, &ForecastBox::refresh);
    }
    connect(&session.project().explorer(), &Explorer::catalogChanged, this, &ForecastBox::refresh);
    connect(&session.runs(), &Runs::runningChanged, this, &ForecastBox::refresh);
}

void ForecastBox::refresh()
{
    m_job.drop();
    m_useSoFar->hide();
    const EncoderChoice& encoder = m_session->settings().encoder;
    setVisible(encoder.trainsNetwork() && !m_session->runs().running());
    if (isHidden()) {
        return;
    }
    if (std::exchange(m_timed, encoder) != encoder) {
        m_secondsPerPass.reset();
        m_text->setText(tr("Timing the network…"));
    }
    const auto catalog = m_session->project().explorer().wholeCatalog();
    auto request = m_session->readyRequest();
    if (!request || !catalog || catalog->encoder != encoder) {
        m_text->setText(tr(
            "How long training takes shows here once there are examples and the images are read."));
        return;
    }
    request->quick = request->catalog != nullptr;
    m_job.start<Forecast>(
        [request = *request, catalog, known = m_secondsPerPass,
         methods = &m_session->methods()](const Job& job) {
            job.report({tr("Timing the network")});
            return forecast(request, *methods, *catalog->source, known, {job.stop});
        },
        [this](const Result<Forecast>& result) {
            if (result) {
                showForecast(*result);
            } else {
                m_text->setText(messageOf(result.error()));
            }
        });
}

void ForecastBox::showForecast(const Forecast& forecast)
{
    if (forecast.effort.passes == 0) {
        m_text->setText(tr("There is no telling how long this training takes."));
        return;
    }
    m_secondsPerPass = forecast.effort.secondsPerPass;
    const QString time = durationText(std::max(1.0, forecast.seconds()));
    const auto& stopped = forecast.resumeFrom;
    m_text->setText(stopped ? tr("Run resumes at %1, and will take about %2 more.")
                                  .arg(percentText(stopped->done), time)
                            : tr("Training will take about %1.").arg(time));
    m_epochsSoFar = stopped ? stopped->epoch : 0;
    m_useSoFar->setVisible(stopped && stopped->scorable);
}

} // namespace kindred
