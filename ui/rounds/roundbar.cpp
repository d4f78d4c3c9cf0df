#include "ui/rounds/roundbar.h"

#include "base/words.h"
#include "results/wording.h"
#include "ui/charts/look.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QLabel>
#include <QPushButton>
#include <QSlider>

namespace kindred {

using Change = GalleryModel::Change;

RoundBar::RoundBar(TaskSession& session, GalleryModel& model, Banner& banner)
    : m_session(&session), m_model(&model), m_title(new QLabel),
      m_slider(new QSlider(Qt::Horizontal)), m_change(new QComboBox),
      m_stop(new QPushButton(tr("Stop here"))), m_runOn(new QPushButton(tr("Run on")))
{
    m_title->setObjectName("roundTitle");
    // A width that followed the text would move the slider while it is dragged.
    m_title->setFixedWidth(fontMetrics().horizontalAdvance(tr("Round 00, dropped ")));
    m_change->setFixedWidth(fontMetrics().horizontalAdvance(tr("00,000 added to unwanted")) + 36);
    m_slider->setObjectName("round");
    m_slider->setAccessibleName(tr("Round"));
    m_slider->setPageStep(1);
    m_slider->setTickPosition(QSlider::TicksBelow);
    m_change->setObjectName("change");
    m_change->setAccessibleName(tr("What to show of the round"));
    m_change->setToolTip(
        plainTip(tr("An image has flipped if its score crossed 0.5 in this round.")));
    m_change->addItems({{}, {}, {}});
    m_stop->setObjectName("stopHere");
    m_stop->setToolTip(plainTip(tr("Make a new run that ends at this round, with your labels and "
                                   "without the images that you left out.")));
    m_runOn->setObjectName("runOn");
    m_runOn->setToolTip(
        plainTip(tr("Make a new run that goes on from this round, with your labels and without the "
                    "images that you left out. From the last round, it goes past the stop.")));
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(8, 4, 8, 4);
    layout->addWidget(m_title);
    layout->addWidget(m_slider, 1);
    layout->addWidget(m_change);
    layout->addWidget(m_stop);
    layout->addWidget(m_runOn);

    const Runs* runs = &session.runs();
    connect(&model, &GalleryModel::changeChosen, this,
            [this] { m_change->setCurrentIndex(std::to_underlying(m_model->change())); });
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
                          ? tr(", dropped")
                          : tr(" of ") + countText(run.training.stop.step)));
    const Task task = run.settings.task;
    const QStringList changes{tr("added to ") + sideName(task, Label::Positive),
                              tr("added to ") + sideName(task, Label::Negative), tr("flipped")};
    for (int index = 0; index < changes.size(); ++index) {
        const qsizetype count = m_model->changedIn(runs.round(), static_cast<Change>(index)).size();
        m_change->setItemText(index, countText(count) + u' ' + changes[index]);
    }
    m_stop->setEnabled(canResume(*m_session));
    m_runOn->setEnabled(canResume(*m_session));
}

} // namespace kindred
