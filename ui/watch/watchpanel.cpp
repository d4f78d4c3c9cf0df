#include "ui/watch/watchpanel.h"

#include "base/errors.h"
#include "base/translation.h"
#include "base/words.h"
#include "ui/charts/look.h"
#include "ui/charts/watchcharts.h"

#include <QApplication>
#include <QBoxLayout>
#include <QComboBox>
#include <QLabel>
#include <QListWidget>
#include <QPushButton>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

QString showImagesButton()
{
    return tr("Show the i&mages");
}

QString describeWatch(const WatchSession& session)
{
    const auto& watch = session.view().shown;
    if (!watch) {
        return session.isWatching() ? tr("Starting…")
                                    : tr("Nothing is watched. Choose File > Watch a folder.");
    }
    const WatchState& state = watch->state;
    const QStringList causes = state.alarmCauses();
    return u"%1 %2, %3%4. %5"_s.arg(
        causes.isEmpty() ? tr("No alarm.") : tr("Alarm: %1.").arg(causes.join(u", "_s)),
        countText(state.images, tr("image")),
        state.test ? countText(state.flagged) + tr(" flagged")
                   : countText(state.flagged, tr("hit")),
        state.skipped > 0 ? tr(", %1 skipped").arg(countText(state.skipped)) : QString(),
        session.isWatching() ? tr("Watching.") : tr("This window is not watching."));
}

} // namespace

WatchPanel::WatchPanel(WatchSession& session, Banner& banner)
    : m_session(&session), m_banner(&banner), m_watches(new QComboBox), m_state(boldLabel()),
      m_events(new QListWidget),
      m_evidence(new Chart("evidencePlot",
                           tr("How strongly the images speak for a change. There is an alarm when "
                              "this reaches the line, and it ends when this is back at 0."))),
      m_share(new Chart("flaggedPlot",
                        tr("The share of the latest images that the model has flagged.")))
{
    m_watches->setObjectName("watches");
    m_watches->setAccessibleName(tr("Watch on show"));
    m_watches->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    m_state->setObjectName("watchState");
    m_events->setObjectName("watchEvents");
    m_events->setAccessibleName(tr("Alarms. Choose one to see its images."));
    m_events->setWordWrap(true);
    m_events->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    auto* buttons = new QHBoxLayout;
    m_toggle = addButton(*buttons, "toggleWatch", {}, [this] {
        m_session->isWatching() ? m_session->stop() : m_session->resume();
    });
    m_flagged = addButton(*buttons, "showFlagged", {}, [this] {
        showItems(m_session->latestFlagged(),
                  tr("From the watch, until %1").arg(QTime::currentTime().toString(u"hh:mm")));
    });
    m_accept = addButton(*buttons, "acceptChange", tr("Accept the change"),
                         [this] { m_session->accept(); });
    m_revert =
        addButton(*buttons, "revertChange", tr("Take it back"), [this] { m_session->revert(); });
    m_accept->setToolTip(
        tr("The images since the change began join the reference. The old reference is kept."));
    m_revert->setToolTip(tr("The last change that was accepted leaves the reference."));
    buttons->addStretch();
    auto* left = new QVBoxLayout;
    left->setContentsMargins(8, 6, 0, 6);
    left->addWidget(m_watches);
    left->addWidget(m_state);
    left->addWidget(m_events, 1);
    left->addLayout(buttons);
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(0, 0, 0, 0);
    layout->addLayout(left, 3);
    layout->addWidget(m_evidence, 2);
    layout->addWidget(m_share, 2);

    connect(m_watches, &QComboBox::activated, this,
            [this] { m_session->show(m_watches->currentData().toLongLong()); });
    for (const auto signal : {&QListWidget::clicked, &QListWidget::activated}) {
        connect(m_events, signal, this, [this](const QModelIndex& index) {
            showImagesOf(m_session->view().events.value(index.row()));
        });
    }
    connect(&session, &WatchSession::changed, this, &WatchPanel::refresh);
    connect(&session, &WatchSession::alarmRaised, this, &WatchPanel::offer);
    connect(&session, &WatchSession::problem, &banner, &Banner::add);
    refresh();
}

QPushButton* WatchPanel::addButton(QLayout& layout, const char* name, const QString& text,
                                   const std::function<void()>& act)
{
    auto* button = new QPushButton(text);
    button->setObjectName(name);
    button->setFocusPolicy(Qt::TabFocus);
    connect(button, &QPushButton::clicked, this, act);
    layout.addWidget(button);
    return button;
}

void WatchPanel::refresh()
{
    const WatchSession::View& view = m_session->view();
    const Watch watch = view.shown.value_or(Watch());
    const WatchState& state = watch.state;
    m_state->setText(describeWatch(*m_session));
    if (state.alarmCauses().isEmpty()) {
        withdrawAlarm();
    }
    m_toggle->setText(m_session->isWatching() ? tr("Stop") : tr("Go on"));
    m_toggle->setEnabled(view.shown || m_session->isWatching());
    m_flagged->setText(state.test ? tr("Show flagged") : tr("Show hits"));
    m_flagged->setEnabled(state.flagged > 0);
    m_accept->setVisible(state.test && state.test->alarm);
    m_revert->setVisible(!state.accepted.isEmpty());
    m_evidence->setVisible(state.test.has_value());
    m_evidence->setData(evidenceChart(watch, view.course));
    m_share->setData(flaggedShareChart(watch, view.course));
    listWatches();
    listEvents();
}

void WatchPanel::listWatches()
{
    const WatchSession::View& view = m_session->view();
    if (m_watches->count() != view.watches.size() || view.watches.size() == 1) {
        m_watches->clear();
        for (const Watch& watch : view.watches) {
            m_watches->addItem(
                tr("%1, with the model “%2”").arg(shortPath(watch.folder), fileNameOf(watch.model)),
                watch.id);
        }
    }
    m_watches->setCurrentIndex(m_watches->findData(view.shown ? view.shown->id : 0));
}

void WatchPanel::listEvents()
{
    const QList<WatchEvent>& events = m_session->view().events;
    // The cursor and the scroll bar stay while there is nothing new.
    if (m_events->count() == events.size() &&
        (events.isEmpty() || m_events->item(0)->data(Qt::UserRole) == events.first().id)) {
        return;
    }
    m_events->clear();
    for (const auto& [id, json] : events) {
        const QDateTime time =
            QDateTime::fromString(json["time"_L1].toString(), Qt::ISODate).toLocalTime();
        auto* row = new QListWidgetItem(
            time.toString(u"yyyy-MM-dd hh:mm  ") + json["message"_L1].toString(), m_events);
        row->setData(Qt::UserRole, id);
    }
}

void WatchPanel::offer(const WatchEvent& alarm)
{
    const QString message = tr("Alarm from the watch: ") + alarm.json["message"_L1].toString();
    withdrawAlarm();
    if (alarm.json.contains("began_image"_L1)) {
        m_banner->offer(message, showImagesButton(), [this, alarm] { showImagesOf(alarm); });
    } else {
        m_alarmMessage = message;
        m_banner->add(message);
    }
    QApplication::alert(this);
}

void WatchPanel::withdrawAlarm()
{
    m_banner->withdrawOffer(showImagesButton());
    m_banner->withdraw(m_alarmMessage);
}

void WatchPanel::showImagesOf(const WatchEvent& alarm)
{
    const WatchSession::View& view = m_session->view();
    if (!view.shown || !alarm.json.contains("began_image"_L1)) {
        return;
    }
    qint64 last = view.shown->state.images;
    for (const WatchEvent& later : view.events) {
        const bool ends =
            later.kind() == "accepted"_L1 ||
            (later.kind() == "recovered"_L1 && later.json["cause"_L1] == alarm.json["cause"_L1]);
        last = ends && later.id > alarm.id ? later.json["image"_L1].toInteger() : last;
    }
    showItems(m_session->imagesBetween(alarm.json["began_image"_L1].toInteger(), last),
              tr("Since the change"));
}

void WatchPanel::showItems(const Result<WatchSession::Images>& images, const QString& title)
{
    if (images) {
        Q_EMIT listChosen(*images, title);
    } else {
        m_banner->add(messageOf(images.error()));
    }
}

} // namespace kindred
