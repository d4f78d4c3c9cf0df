#include "session/watchsession.h"

#include "base/errors.h"
#include "base/words.h"
#include "project/watchledger.h"
#include "watch/acceptance.h"

#include <QFileInfo>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

constexpr std::chrono::milliseconds kPollPause(500);
constexpr qint64 kPointsPlotted = 400;
constexpr qint64 kEventsListed = 200;
constexpr qint64 kImagesListed = 5000;

bool isRequested(const Watch& watch, const std::optional<WatchRequest>& request)
{
    return request && watch.folder == request->folder && watch.model == request->model.model;
}

Result<WatchSession::View> readWatchView(const QString& file, qint64 chosen,
                                         const std::optional<WatchRequest>& request)
{
    TRY_ASSIGN(const Project project, Project::reopen(file));
    const WatchLedger ledger(project);
    WatchSession::View view;
    TRY_ASSIGN(view.watches, ledger.watches());
    const auto wanted = std::ranges::find_if(std::as_const(view.watches), [&](const Watch& watch) {
        return chosen == 0 ? !request || isRequested(watch, request) : watch.id == chosen;
    });
    if (wanted != view.watches.cend()) {
        view.shown = *wanted;
        TRY_ASSIGN(view.course,
                   ledger.arrivals(wanted->id, 1, wanted->state.images, kPointsPlotted));
        TRY_ASSIGN(view.events, ledger.latestEvents(wanted->id, kEventsListed));
    }
    return view;
}

} // namespace

WatchSession::WatchSession(TaskSession& session)
    : m_session(&session), m_watching(session.project().jobs(), JobRunner::Lane::Stream),
      m_reading(session.project().jobs(), JobRunner::Lane::Watch)
{
    m_timer.setInterval(kPollPause);
    m_timer.callOnTimeout(this, &WatchSession::poll);
    connect(&session, &TaskSession::opened, this, &WatchSession::reset);
}

void WatchSession::reset()
{
    m_watching.drop();
    m_reading.drop();
    m_timer.stop();
    m_request.reset();
    m_chosen = 0;
    m_view = {};
    Q_EMIT changed();
    if (!WatchLedger(m_session->project().file()).watches().value_or(QList<Watch>()).isEmpty()) {
        m_timer.start();
        poll();
        Q_EMIT appeared();
    }
}

void WatchSession::poll()
{
    if (!m_reading.active()) {
        m_reading.start<View>(
            [file = m_session->project().file().workingFile(), chosen = m_chosen,
             request = m_request](const Job&) { return readWatchView(file, chosen, request); },
            [this](Result<View> view) {
                // A project that is locked just now is read at the next turn.
                std::ignore = std::move(view).transform(std::bind_front(&WatchSession::take, this));
            });
    }
}

void WatchSession::take(View view)
{
    const View before = std::exchange(m_view, std::move(view));
    const bool sameWatch = before.shown && m_view.shown && before.shown->id == m_view.shown->id;
    if (sameWatch && before.shown->revision == m_view.shown->revision &&
        before.watches.size() == m_view.watches.size()) {
        return;
    }
    Q_EMIT changed();
    const auto alarm =
        std::ranges::find(std::as_const(m_view.events), u"alarm"_s, &WatchEvent::kind);
    if (alarm != m_view.events.cend() &&
        (sameWatch ? alarm->id > before.events.value(0).id
                   : !m_view.shown->state.alarmCauses().isEmpty())) {
        Q_EMIT alarmRaised(*alarm);
    }
}

void WatchSession::show(qint64 watch)
{
    m_chosen = watch;
    m_reading.drop();
    poll();
}

WatchRequest WatchSession::requestFor(const QString& model, const QString& folder,
                                      const WatchSettings& settings) const
{
    return {{normalPath(model), {}, m_session->settings().encoder.device},
            QFileInfo(folder).canonicalFilePath(),
            m_session->project().path(),
            settings};
}

void WatchSession::start(const QString& model, const QString& folder, const WatchSettings& settings)
{
    WatchRequest request = requestFor(model, folder, settings);
    request.folder = request.folder.isEmpty() ? folder : request.folder;
    m_request = request;
    m_watching.start<WatchOutcome>(
        [this, request](const Job& job) {
            const auto tell = [this](const QString& sentence) {
                QMetaObject::invokeMethod(this, &WatchSession::problem, Qt::QueuedConnection,
                                          sentence);
            };
            return watchFolder(request, [](const WatchEvent&) { return Result<>(); },
                               {job.stop, job.report, tell});
        },
        [this](const Result<WatchOutcome>& ended) {
            stop();
            if (!ended && ended.error().kind != Error::Kind::Stopped) {
                Q_EMIT problem(tr("The watch has ended. ") + messageOf(ended.error()));
            }
        });
    m_timer.start();
    show(0);
    Q_EMIT changed();
    Q_EMIT appeared();
}

void WatchSession::stop()
{
    m_watching.drop();
    m_request.reset();
    m_chosen = m_view.shown ? m_view.shown->id : 0;
    Q_EMIT changed();
}

bool WatchSession::isWatching() const
{
    return m_request && (!m_view.shown || isRequested(*m_view.shown, m_request));
}

void WatchSession::followProject()
{
    if (const auto request = m_request) {
        start(request->model.model, request->folder, request->settings);
    }
}

void WatchSession::resume()
{
    if (const auto watch = m_view.shown) {
        start(watch->model, watch->folder, watch->state.settings);
    }
}

void WatchSession::changeReference(Result<QJsonObject> (*change)(const WatchRequest&, const Job&))
{
    if (const auto& watch = m_view.shown) {
        m_session->project().jobs().start<QJsonObject>(
            JobRunner::Lane::Interactive,
            std::bind_front(change, requestFor(watch->model, watch->folder, watch->state.settings)),
            [this](const Result<QJsonObject>& event) {
                if (!event && event.error().kind != Error::Kind::Stopped) {
                    Q_EMIT problem(messageOf(event.error()));
                }
            });
    }
}

void WatchSession::accept()
{
    changeReference(acceptChange);
}

void WatchSession::revert()
{
    changeReference(revertChange);
}

Result<WatchSession::Images> WatchSession::imagesBetween(qint64 first, qint64 last) const
{
    return WatchLedger(m_session->project().file())
        .arrivals(m_view.shown ? m_view.shown->id : 0, first, last, kImagesListed)
        .transform(std::bind_front(&WatchSession::imagesOf, this));
}

Result<WatchSession::Images> WatchSession::latestFlagged() const
{
    return WatchLedger(m_session->project().file())
        .latestFlagged(m_view.shown ? m_view.shown->id : 0, kImagesListed)
        .transform(std::bind_front(&WatchSession::imagesOf, this));
}

WatchSession::Images WatchSession::imagesOf(const QList<Arrival>& arrivals) const
{
    Images images;
    for (const Arrival& arrival : arrivals) {
        // A camera may write each picture under the same name.
        if (const ItemId item = ItemId::of(joinPath(m_view.shown->folder, arrival.path()));
            !images.findings.contains(item)) {
            QStringList words = arrival.classes;
            if (arrival.flagged && words.isEmpty()) {
                words << (m_view.shown->state.test ? tr("flagged") : tr("hit"));
            }
            images.items << item;
            images.findings[item] = (words << scoreText(arrival.score)).join(u", "_s);
        }
    }
    return images;
}

} // namespace kindred
