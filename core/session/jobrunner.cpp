#include "session/jobrunner.h"

#include "base/log.h"
#include "base/mailbox.h"
#include "platform/process.h"

#include <QElapsedTimer>
#include <QThread>
#include <Qt>

#include <algorithm>

namespace kindred {
namespace {

constexpr int kTickMilliseconds = 40;

} // namespace

struct JobRunner::Active {
    bool quiet = false;
    bool awaited = true;
    std::stop_source stop;
    Mailbox<Progress> progress;
};

JobRunner::JobRunner(QObject* parent) : QObject(parent)
{
    for (QThreadPool& lane : m_lanes) {
        lane.setMaxThreadCount(1);
        // OpenMP keeps a team of threads for each thread that calls it, so that one thread stays.
        lane.setExpiryTimeout(-1);
    }
    m_small.setMaxThreadCount(std::clamp(QThread::idealThreadCount(), 2, 4));
    m_timer.setInterval(kTickMilliseconds);
    connect(&m_timer, &QTimer::timeout, this, &JobRunner::tick);
}

JobRunner::~JobRunner()
{
    shutDown();
}

JobRunner::Id JobRunner::enqueue(Lane lane, Work work)
{
    const Id id = ++m_lastId;
    const auto active = m_jobs[id] = std::make_shared<Active>();
    active->progress.put({tr("Starting")});
    active->quiet = lane == Lane::ViewUpdates || lane == Lane::Watch || lane == Lane::Stream;
    active->awaited = lane != Lane::Watch && lane != Lane::Stream;
    pool(lane).start([this, id, lane, active, work = std::move(work)] {
        if (lane != Lane::Files) {
            lowerThreadPriority();
        }
        QElapsedTimer clock;
        clock.start();
        const auto callBack = work({active->stop.get_token(), [&](const Progress& progress) {
                                        active->progress.put(progress);
                                    }});
        if (!active->quiet) {
            qCInfo(logSession) << "Job" << id << "ended after" << clock.elapsed() << "ms, at"
                               << active->progress.peek().stage;
        }
        QMetaObject::invokeMethod(
            this, [this, id, callBack] { finish(id, callBack); }, Qt::QueuedConnection);
        if (lane == Lane::Heavy || lane == Lane::Indexing) {
            releaseFreedMemory();
        }
    });
    m_timer.start();
    Q_EMIT tick();
    return id;
}

void JobRunner::finish(Id id, const std::function<void()>& callBack)
{
    if (m_jobs.erase(id) == 0) {
        return;
    }
    callBack();
    if (m_jobs.empty()) {
        m_timer.stop();
    }
    Q_EMIT tick();
}

bool JobRunner::busy() const
{
    return std::ranges::any_of(m_jobs, [](const auto& job) { return job.second->awaited; });
}

void JobRunner::stop(Id id)
{
    if (const auto job = m_jobs.find(id); job != m_jobs.end()) {
        job->second->stop.request_stop();
    }
}

void JobRunner::stopAll()
{
    for (const auto& [id, active] : m_jobs) {
        if (!active->quiet) {
            active->stop.request_stop();
        }
    }
}

void JobRunner::shutDown()
{
    for (const auto& [id, active] : std::exchange(m_jobs, {})) {
        active->stop.request_stop();
    }
    m_timer.stop();
    for (QThreadPool& lane : m_lanes) {
        lane.waitForDone();
    }
    m_small.waitForDone();
}

std::optional<Progress> JobRunner::progress() const
{
    std::optional<Progress> stopping;
    for (const auto& [id, active] : m_jobs) {
        if (!active->quiet && !active->stop.stop_requested()) {
            return active->progress.peek();
        }
        stopping = active->quiet ? stopping : Progress{tr("Stopping")};
    }
    return stopping;
}

} // namespace kindred
