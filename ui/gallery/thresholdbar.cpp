#include "ui/gallery/thresholdbar.h"

#include "base/words.h"
#include "ui/charts/look.h"

#include <QBoxLayout>
#include <QLabel>
#include <QSlider>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

constexpr int kSteps = 1000;

} // namespace

ThresholdBar::ThresholdBar(TaskSession& session, Banner& banner)
    : m_session(&session), m_slider(new QSlider(Qt::Horizontal)), m_value(new QLabel),
      m_note(new QLabel), m_count(lineLabel())
{
    m_slider->setObjectName("threshold");
    m_slider->setAccessibleName(tr("Threshold"));
    m_slider->setRange(0, kSteps);
    m_slider->setSingleStep(kSteps / 100);
    m_slider->setPageStep(kSteps / 10);
    m_count->setObjectName("thresholdCount");
    m_note->setObjectName("thresholdNote");
    m_count->setForegroundRole(QPalette::PlaceholderText);
    // A width that followed the texts would move the slider while it is dragged.
    m_slider->setFixedWidth(140);
    m_value->setFixedWidth(fontMetrics().horizontalAdvance(u"0.0000"_s));
    auto* title = new QLabel(tr("&Threshold"));
    title->setBuddy(m_slider);
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(10, 0, 4, 0);
    layout->addWidget(title);
    layout->addWidget(m_slider);
    layout->addWidget(m_value);
    layout->addWidget(m_note);
    layout->addWidget(m_count, 1);

    Runs* runs = &session.runs();
    const auto save = [runs, &banner] { banner.check(runs->saveThreshold()); };
    connect(m_slider, &QSlider::sliderReleased, this, save);
    connect(m_slider, &QSlider::valueChanged, this, [this, runs, save, &banner](int value) {
        banner.check(m_session->recallGoal().clear());
        runs->setThreshold(static_cast<double>(value) / kSteps);
        if (!m_slider->isSliderDown()) {
            save();
        }
    });
    connect(runs, &Runs::shownChanged, this, &ThresholdBar::showRun);
    connect(runs, &Runs::thresholdChanged, this, &ThresholdBar::showRun);
    connect(&session, &TaskSession::labelsChanged, this, &ThresholdBar::recount);
    connect(&session.runs(), &Runs::staleChanged, m_count, &QWidget::setDisabled);
    hide();
}

void ThresholdBar::showRun()
{
    const Run* run = m_session->runs().shown();
    const QSignalBlocker quiet(m_slider);
    m_slider->setValue(run == nullptr ? 0 : qRound(run->threshold * kSteps));
    recount();
}

void ThresholdBar::recount()
{
    const Runs& runs = m_session->runs();
    if (runs.shown() == nullptr) {
        return;
    }
    const qsizetype above = runs.aboveThreshold();
    qsizetype suggestions = above;
    qsizetype picks = 0;
    for (const auto& [item, label] : m_session->book().labels().asKeyValueRange()) {
        const Rank rank = runs.rankOf(item);
        suggestions -= label != Label::Vetoed && rank >= 0 && rank < above ? 1 : 0;
        picks += rank >= 0 && label == Label::Positive ? 1 : 0;
    }
    m_value->setText(QString::number(runs.shown()->threshold, 'f', 3));
    const auto recall = m_session->recallGoal().recall();
    m_note->setText(recall ? tr("to find %1").arg(percentText(*recall)) : QString());
    const bool drift = m_session->task() == Task::Drift;
    const QString labeled = drift ? countText(picks) + tr(" marked") : countText(picks, tr("pick"));
    m_count->setText(countText(suggestions, drift ? tr("image") : tr("suggestion")) + tr(" above") +
                     (picks > 0 ? tr(", and ") + labeled : QString()));
}

} // namespace kindred
