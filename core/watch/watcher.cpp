#include "watch/watcher.h"

#include "base/errors.h"
#include "base/translation.h"
#include "base/words.h"
#include "cache/upkeep.h"
#include "dataset/containers/container.h"
#include "platform/filelock.h"
#include "platform/locations.h"
#include "platform/process.h"
#include "watch/inbox.h"
#include "watch/openwatch.h"
#include "watch/stepwriter.h"

#include <QFileInfo>

#include <ranges>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

/// One call's work on a watch.
class Watcher {
public:
    Watcher(OpenWatch open, const WatchRequest& request, const EventReporter& report,
            const Job& job)
        : m_open(std::move(open)), m_request(&request), m_report(&report), m_job(&job),
          m_inbox(m_open.ledger, m_open.watch, !request.once)
    {
    }

    Result<> run()
    {
        for (bool idle = false; !m_job->stop.stop_requested();) {
            TRY(reportEvents());
            TRY(m_inbox.look(idle, *m_job));
            TRY_ASSIGN(const QList<ArrivedFile> files, m_inbox.ready());
            TRY(takeStep(files));
            if (m_request->once && files.isEmpty() && !m_inbox.expectsMore()) {
                break;
            }
            if (!std::exchange(idle, files.isEmpty()) && idle) {
                releaseFreedMemory();
            }
        }
        return reportEvents();
    }

    Result<WatchOutcome> outcome() const
    {
        TRY_ASSIGN(const Watch watch, m_open.ledger.watch(m_open.watch.id));
        return WatchOutcome{watch, m_scored, m_alarms, m_inbox.size()};
    }

private:
    /// Takes in what the last step wrote, and any change that another process has accepted.
    Result<> reload()
    {
        const QList<qint64> accepted = m_open.watch.state.accepted;
        TRY_ASSIGN(m_open.watch, m_open.ledger.watch(m_open.watch.id));
        if (m_open.isDrift() && (!m_reference || accepted != m_open.watch.state.accepted)) {
            TRY_ASSIGN(const QList<AcceptedChange> changes,
                       m_open.ledger.acceptedChanges(m_open.watch));
            TRY_ASSIGN(m_reference, StreamReference::of(m_open.scorer.model(), changes,
                                                        m_request->settings, *m_job));
        }
        const auto& state = m_open.watch.state.test;
        return !m_reference || (state && m_reference->test.accepts(*state))
                   ? Result<>()
                   : fail("This watch's record does not fit %1, whose model.json may have been "
                          "edited. Restore it, or name another project.",
                          m_open.watch.model);
    }

    /// If another process gets in between, the step is lost and its files come again.
    Result<> takeStep(const QList<ArrivedFile>& files)
    {
        TRY(reload());
        Watch watch = m_open.watch;
        const bool sameSettings =
            std::exchange(watch.state.settings, m_request->settings) == m_request->settings;
        StepWriter writer(m_open.ledger, watch,
                          {&m_open.scorer.model(), m_reference ? &*m_reference : nullptr,
                           m_request->model.falseFlags, m_request->reportsAll});
        if (!files.isEmpty()) {
            m_job->report({kindred::tr("Watching:"), watch.state.images});
            TRY(scoreFiles(files, writer));
        } else if (!m_inbox.expectsMore()) {
            writer.checkSilence();
        }
        const WatchStep& step = writer.step();
        if (!sameSettings || !step.arrivals.isEmpty() || !step.events.isEmpty()) {
            TRY_ASSIGN(const bool written, m_open.ledger.commit(step));
            m_scored += written ? step.watch.state.images - watch.state.images : 0;
        }
        return {};
    }

    Result<> scoreFiles(const QList<ArrivedFile>& files, StepWriter& writer)
    {
        QList<QStringList> ofFiles;
        QStringList all;
        for (const ArrivedFile& file : files) {
            all << ofFiles.emplaceBack(
                pathsAt(joinPath(m_open.watch.folder, file.path), m_job->stop));
        }
        TRY_ASSIGN(const QList<StreamImage> scored, m_open.scorer.score(all, *m_job));
        qsizetype first = 0;
        for (const auto& [file, paths] : std::views::zip(files, std::as_const(ofFiles))) {
            const QList<StreamImage> images =
                scored.mid(std::exchange(first, first + paths.size()), paths.size());
            const bool readable =
                std::ranges::all_of(images, &QString::isEmpty, &StreamImage::problem);
            if (isSameState(file.stamp, FileStamp::of(joinPath(m_open.watch.folder, file.path))) &&
                (readable || !m_inbox.holdBack(file))) {
                TRY(writer.addFile(file, paths, images));
            }
        }
        // A clip's frames pass through the cache.
        if (all.size() > files.size() && m_nextTrim.hasExpired()) {
            trimCache(cacheFolder(), QDateTime::currentDateTimeUtc());
            m_nextTrim = QDeadlineTimer(std::chrono::hours(1));
        }
        return m_job->stop.stop_requested() ? stopped() : Result<>();
    }

    Result<> reportEvents()
    {
        TRY_ASSIGN(const QList<WatchEvent> events, m_open.ledger.unreportedEvents(m_open.watch.id));
        for (const WatchEvent& event : events) {
            TRY((*m_report)(event));
            m_alarms += event.kind() == "alarm"_L1 ? 1 : 0;
        }
        return m_open.ledger.markReported(events);
    }

    OpenWatch m_open;
    const WatchRequest* m_request;
    const EventReporter* m_report;
    const Job* m_job;
    Inbox m_inbox;
    std::optional<StreamReference> m_reference;
    QDeadlineTimer m_nextTrim{0};
    qint64 m_scored = 0;
    qint64 m_alarms = 0;
};

} // namespace

Result<WatchOutcome> watchFolder(const WatchRequest& request, const EventReporter& report,
                                 const Job& job)
{
    TRY_ASSIGN(OpenWatch open, OpenWatch::of(request, job));
    FileLock lock(u"%1.watch%2.lock"_s.arg(QFileInfo(request.project).canonicalFilePath(),
                                           QString::number(open.watch.id)));
    TRY_ASSIGN(const bool alone, lock.tryToTake());
    if (!alone) {
        return fail("Another Kindred is already watching %1 with this model and project.",
                    request.folder);
    }
    Watcher watcher(std::move(open), request, report, job);
    const Result<> ended = watcher.run();
    return ended || (ended.error().kind == Error::Kind::Stopped && !request.once)
               ? watcher.outcome()
               : passOn(ended);
}

} // namespace kindred
