#pragma once

#include "session/watchsession.h"
#include "ui/widgets/banner.h"

class QComboBox;
class QLabel;
class QListWidget;
class QPushButton;

namespace kindred {

class Chart;

/// Where a watch stands, its events, and plots of its evidence and its flagged share.
class WatchPanel : public QWidget {
    Q_OBJECT

public:
    WatchPanel(WatchSession& session, Banner& banner);

    /// From where an alarm began up to its end, or to the newest.
    void showImagesOf(const WatchEvent& alarm);

Q_SIGNALS:
    void listChosen(const WatchSession::Images& images, const QString& title);

private:
    QPushButton* addButton(QLayout& layout, const char* name, const QString& text,
                           const std::function<void()>& act);
    void refresh();
    void listWatches();
    void listEvents();
    void offer(const WatchEvent& alarm);
    void withdrawAlarm();
    void showItems(const Result<WatchSession::Images>& images, const QString& title);

    WatchSession* m_session;
    Banner* m_banner;
    /// What the banner says of an alarm that has no images.
    QString m_alarmMessage;
    QComboBox* m_watches;
    QLabel* m_state;
    QListWidget* m_events;
    Chart* m_evidence;
    Chart* m_share;
    QPushButton* m_toggle = nullptr;
    QPushButton* m_flagged = nullptr;
    QPushButton* m_accept = nullptr;
    QPushButton* m_revert = nullptr;
};

} // namespace kindred
