#pragma once

#include "session/jobrunner.h"

namespace kindred {

/// A job of which only the newest counts. It must outlive its jobs' callbacks.
class LatestJob {
public:
    LatestJob(JobRunner& jobs, JobRunner::Lane lane) : m_jobs(&jobs), m_lane(lane) {}

    /// Drops the one before. `done` is not called if this one is dropped in turn.
    template <typename T>
    void start(std::function<Result<T>(const Job&)> work, std::function<void(Result<T>)> done)
    {
        drop();
        const auto id = std::make_shared<JobRunner::Id>();
        m_id = *id = m_jobs->start<T>(m_lane, std::move(work),
                                      [this, id, done = std::move(done)](Result<T> result) {
                                          if (*id == m_id) {
                                              m_id = 0;
                                              done(std::move(result));
                                          }
                                      });
    }

    /// The same, but at once and on this thread, unless the work is `slow`.
    template <typename T>
    void run(bool slow, std::function<Result<T>(const Job&)> work,
             std::function<void(Result<T>)> done)
    {
        drop();
        slow ? start(std::move(work), std::move(done)) : done(work({}));
    }

    /// As `run`, for work that cannot fail or be stopped.
    template <typename T>
    void compute(bool slow, std::function<T()> work, std::function<void(T)> done)
    {
        run<T>(
            slow, [work = std::move(work)](const Job&) { return work(); },
            [done = std::move(done)](Result<T> result) {
                std::ignore = std::move(result).transform(done);
            });
    }

    void drop() { m_jobs->stop(std::exchange(m_id, 0)); }
    bool active() const { return m_id != 0; }

private:
    JobRunner* m_jobs;
    JobRunner::Lane m_lane;
    JobRunner::Id m_id = 0;
};

} // namespace kindred
