#pragma once

#include "base/job.h"
#include "compute/result.h"

#include <QObject>
#include <QThreadPool>
#include <QTimer>

#include <array>
#include <map>
#include <memory>
#include <optional>

namespace kindred {

/// Owns the worker threads. It is used from the thread that made it, where it also calls back.
class JobRunner : public QObject {
    Q_OBJECT

public:
    enum class Lane : std::uint8_t {
        Heavy,       ///< Embedding and training: one job at a time, in order.
        Files,       ///< Scanning, which must not wait for those.
        Indexing,    ///< Long work that training must not wait for, such as the map.
        Interactive, ///< Short answers to a person, which embedding must not hold up.
        ViewUpdates, ///< What the window needs to show itself. It has no progress, and `stopAll`
                     ///< spares it.
        Watch,  ///< As `ViewUpdates`, for work that nobody waits for. It does not count as `busy`.
        Stream, ///< As `Watch`, for the one job that watches a folder with a model until it is
                ///< stopped.
    };
    /// Never 0.
    using Id = quint64;

    explicit JobRunner(QObject* parent = nullptr);
    ~JobRunner() override;

    /// Runs `work` on a worker, then calls `done` exactly once, with the result, a failure or a
    /// stop.
    template <typename T>
    Id start(Lane lane, std::function<Result<T>(const Job&)> work,
             std::function<void(Result<T>)> done)
    {
        return enqueue(lane, [work = std::move(work), done = std::move(done)](const Job& job) {
            Result<T> result = stopped();
            try {
                if (!job.stop.stop_requested()) {
                    result = work(job);
                }
            } catch (const std::exception& error) {
                result = failure(error.what());
            }
            return std::function<void()>([done, held = std::make_shared<Result<T>>(std::move(
                                                    result))] { done(std::move(*held)); });
        });
    }

    /// Does nothing if the job has ended.
    void stop(Id id);
    void stopAll();
    /// Stops every job and waits for the threads. Nothing is called back afterwards.
    void shutDown();

    bool busy() const;
    /// Of the oldest job that has not been told to stop. Empty if all are quiet ones.
    std::optional<Progress> progress() const;

    /// For short work such as thumbnails.
    QThreadPool& smallPool() { return m_small; }

Q_SIGNALS:
    /// A job began or ended, or 40 ms have passed while one runs.
    void tick();

private:
    struct Active;
    using Work = std::function<std::function<void()>(const Job&)>;

    QThreadPool& pool(Lane lane) { return m_lanes.at(std::to_underlying(lane)); }
    Id enqueue(Lane lane, Work work);
    void finish(Id id, const std::function<void()>& callBack);

    std::map<Id, std::shared_ptr<Active>> m_jobs;
    Id m_lastId = 0;
    QTimer m_timer;
    std::array<QThreadPool, std::to_underlying(Lane::Stream) + 1> m_lanes;
    QThreadPool m_small;
};

} // namespace kindred
