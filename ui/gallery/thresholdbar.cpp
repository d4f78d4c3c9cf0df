#include "ui/gallery/thresholdbar.h"

#include "base/words.h"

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
      m_note(new QLabel), m_count(new QLabel)
{
    m_slider->setObjectName("threshold");
    m_slider->setAccessibleName(u"Threshold"_s);
    m_slider->setRange(0, kSteps);
    m_slider->setSingleStep(kSteps / 100);
    m_slider->setPageStep(kSteps / 10);
    m_count->setObjectName("thresholdCount");
    // A width that followed the text would move the slider while it is dragged.
    m_count->setFixedWidth(
        fontMetrics().horizontalAdvance(u"000,000 suggestions above, and 0,000 picks"_s));
    m_note->setObjectName("thresholdNote");
    m_note->setFixedWidth(fontMetrics().horizontalAdvance(u"for 100% recall "_s));
    m_value->setFixedWidth(fontMetrics().horizontalAdvance(u"0.0000"_s));
    auto* title = new QLabel(u"&Threshold"_s);
    title->setBuddy(m_slider);
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(8, 4, 8, 4);
    layout->addWidget(title);
    layout->addWidget(m_slider, 1);
    layout->addWidget(m_value);
    layout->addWidget(m_note);
    layout->addWidget(m_count);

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
    m_note->setText(recall ? u"for %1 recall"_s.arg(percentText(*recall)) : QString());
    const bool drift = m_session->task() == Task::Drift;
    const QString labeled = drift ? countText(picks) + u" marked"_s : countText(picks, u"pick"_s);
    m_count->setText(countText(suggestions, drift ? u"image"_s : u"suggestion"_s) + u" above"_s +
                     (picks > 0 ? u", and "_s + labeled : QString()));
}

} // namespace kindred
