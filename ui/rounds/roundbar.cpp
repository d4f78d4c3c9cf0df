#include "ui/rounds/roundbar.h"

#include "base/words.h"
#include "results/wording.h"
#include "ui/charts/look.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QLabel>
#include <QPushButton>
#include <QSlider>

using namespace Qt::StringLiterals;

namespace kindred {

using Change = GalleryModel::Change;

RoundBar::RoundBar(TaskSession& session, GalleryModel& model, Banner& banner)
    : m_session(&session), m_model(&model), m_title(new QLabel),
      m_slider(new QSlider(Qt::Horizontal)), m_change(new QComboBox),
      m_stop(new QPushButton(u"Stop here"_s)), m_runOn(new QPushButton(u"Run on"_s))
{
    m_title->setObjectName("roundTitle");
    // A width that followed the text would move the slider while it is dragged.
    m_title->setFixedWidth(fontMetrics().horizontalAdvance(u"Round 00, dropped "_s));
    m_change->setFixedWidth(fontMetrics().horizontalAdvance(u"00,000 added to unwanted"_s) + 36);
    m_slider->setObjectName("round");
    m_slider->setAccessibleName(u"Round"_s);
    m_slider->setPageStep(1);
    m_slider->setTickPosition(QSlider::TicksBelow);
    m_change->setObjectName("change");
    m_change->setAccessibleName(u"What to show of the round"_s);
    m_change->setToolTip(
        plainTip(u"An image has flipped if its score crossed 0.5 in this round."_s));
    m_change->addItems({{}, {}, {}});
    m_stop->setObjectName("stopHere");
    m_stop->setToolTip(
        plainTip(u"Make a new run that ends at this round, with your vetoes and labels."_s));
    m_runOn->setObjectName("runOn");
    m_runOn->setToolTip(
        plainTip(u"Make a new run that goes on from this round, with your vetoes and "
                 "labels. From the last round, it goes past the stop."_s));
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(8, 4, 8, 4);
    layout->addWidget(m_title);
    layout->addWidget(m_slider, 1);
    layout->addWidget(m_change);
    layout->addWidget(m_stop);
    layout->addWidget(m_runOn);

    const Runs* runs = &session.runs();
    connect(m_slider, &QSlider::valueChanged, runs, &Runs::setRound);
    connect(m_change, &QComboBox::activated, this,
            [this](int index) { m_model->setChange(static_cast<Change>(index)); });
    const auto resume = [this, &banner](Onward onward) {
        banner.clear();
        banner.check(m_session->resume(onward));
    };
    connect(m_stop, &QPushButton::clicked, this, [resume] { resume(Onward::StopThere); });
    connect(m_runOn, &QPushButton::clicked, this, [resume] { resume(Onward::RunOn); });
    for (const auto signal : {&Runs::shownChanged, &Runs::roundChanged, &Runs::runningChanged}) {
        connect(runs, signal, this, &RoundBar::refresh);
    }
}

bool RoundBar::canResume(TaskSession& session)
{
    const Runs& runs = session.runs();
    if (!runs.hasRounds() || runs.running()) {
        return false;
    }
    const auto method = session.methods().find(runs.shown()->settings.method);
    return method && (*method)->info().steerable;
}

void RoundBar::showEvent(QShowEvent*)
{
    refresh();
}

void RoundBar::refresh()
{
    const Runs& runs = m_session->runs();
    if (!isVisible() || !runs.hasRounds()) {
        return;
    }
    const Run& run = *runs.shown();
    const int step = run.history.rounds()[runs.round()].step;
    const QSignalBlocker quiet(m_slider);
    m_slider->setMaximum(static_cast<int>(run.history.rounds().size()) - 1);
    m_slider->setValue(static_cast<int>(runs.round()));
    m_title->setText(capitalized(stepNoun(run)) + u' ' + countText(step) +
                     (step > run.training.stop.step
                          ? u", dropped"_s
                          : u" of "_s + countText(run.training.stop.step)));
    const Task task = run.settings.task;
    const QStringList changes{u"added to "_s + sideName(task, Label::Positive),
                              u"added to "_s + sideName(task, Label::Negative), u"flipped"_s};
    for (int index = 0; index < changes.size(); ++index) {
        const qsizetype count = m_model->changedIn(runs.round(), static_cast<Change>(index)).size();
        m_change->setItemText(index, countText(count) + u' ' + changes[index]);
    }
    m_stop->setEnabled(canResume(*m_session));
    m_runOn->setEnabled(canResume(*m_session));
}

} // namespace kindred
