#pragma once

#include "session/tasksession.h"
#include "watch/watcher.h"

namespace kindred {

/// The watches of the open project, of which one is on show. That one may be at work here or in
/// another process, since all that is shown comes from the project. It lives on the GUI thread.
class WatchSession : public QObject {
    Q_OBJECT

public:
    struct View {
        QList<Watch> watches{};
        /// Empty if the project has none.
        std::optional<Watch> shown{};
        /// Evenly spread over the whole watch.
        QList<Arrival> course{};
        /// Newest first.
        QList<WatchEvent> events{};
    };

    struct Images {
        Items items{};
        /// For each, its score and whether it was flagged, in a few words.
        QHash<ItemId, QString> findings{};
    };

    /// `session` must outlive this.
    explicit WatchSession(TaskSession& session);

    const View& view() const { return m_view; }
    void show(qint64 watch);

    /// It takes the place of any watch that is at work here.
    void start(const QString& model, const QString& folder, const WatchSettings& settings);
    void stop();
    /// Whether the watch on show is at work here.
    bool isWatching() const;
    /// Goes on in the file that the project has moved to.
    void followProject();

    /// These are about the watch on show.
    void resume();
    void accept();
    void revert();
    Result<Images> imagesBetween(qint64 first, qint64 last) const;
    Result<Images> latestFlagged() const;

Q_SIGNALS:
    void changed();
    /// A watch has begun here, or the project that was opened has one.
    void appeared();
    void alarmRaised(const WatchEvent& alarm);
    void problem(const QString& message);

private:
    WatchRequest requestFor(const QString& model, const QString& folder,
                            const WatchSettings& settings) const;
    void reset();
    void poll();
    void take(View view);
    void changeReference(Result<QJsonObject> (*change)(const WatchRequest&, const Job&));
    Images imagesOf(const QList<Arrival>& arrivals) const;

    TaskSession* m_session;
    LatestJob m_watching;
    LatestJob m_reading;
    QTimer m_timer;
    View m_view;
    /// Of the watch that is at work here.
    std::optional<WatchRequest> m_request;
    /// 0 for that one, or else the newest.
    qint64 m_chosen = 0;
};

} // namespace kindred
