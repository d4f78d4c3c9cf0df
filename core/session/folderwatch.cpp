#include "session/folderwatch.h"

#include "base/errors.h"

namespace kindred {
namespace {

using namespace std::chrono_literals;

constexpr auto kMinPause = 2s;
constexpr auto kPausePerFile = 200us;
/// A slow disk gets a pause of this many times what a look took.
constexpr int kPauseFactor = 10;

} // namespace

FolderWatch::FolderWatch(JobRunner& jobs, Pool& pool, FileHashes& hashes)
    : m_jobs(&jobs), m_pool(&pool), m_hashes(&hashes), m_job(jobs, JobRunner::Lane::Watch)
{
    m_timer.setSingleShot(true);
    m_timer.callOnTimeout(this, &FolderWatch::look);
    connect(&pool, &Pool::changed, this, &FolderWatch::reset);
}

void FolderWatch::reset()
{
    m_job.drop();
    m_states = {};
    wait();
}

void FolderWatch::wait(std::chrono::nanoseconds least)
{
    const PassedOver others = m_pool->passedOver();
    const qint64 files = m_pool->imageCount() + others.videos + others.others;
    m_timer.start(std::chrono::ceil<std::chrono::milliseconds>(
        std::max<std::chrono::nanoseconds>({kMinPause, files * kPausePerFile, least})));
}

void FolderWatch::look()
{
    if (m_jobs->busy()) {
        m_timer.start(kMinPause);
        return;
    }
    // Whoever stopped a scan does not want it finished.
    if (m_pool->folders().isEmpty() ||
        !std::ranges::all_of(m_pool->folders(), &Pool::Folder::whole)) {
        return;
    }
    for (const Pool::Folder& folder : m_pool->folders().mid(m_states.size())) {
        m_states << FolderState{{folder.images, folder.passedOver, folder.scanned}};
    }
    m_job.start<QList<FolderState>>(
        [roots = m_pool->roots(), before = m_states, embedded = m_pool->soFar(),
         hashes = m_hashes](const Job& job) -> Result<QList<FolderState>> {
            KnownContent known = embedded ? embedded->content(*hashes) : KnownContent();
            QList<FolderState> states;
            for (qsizetype i = 0; i < roots.size(); ++i) {
                TRY_ASSIGN(auto state, before[i].next(roots[i], known, job));
                states << std::move(state);
            }
            return states;
        },
        [this, start = std::chrono::steady_clock::now()](const Result<QList<FolderState>>& states) {
            // Work that has begun meanwhile keeps its images, and the next look finds the same.
            if (states && !m_jobs->progress()) {
                take(*states);
            }
            wait(kPauseFactor * (std::chrono::steady_clock::now() - start));
        });
}

void FolderWatch::take(const QList<FolderState>& states)
{
    Changes changes;
    for (const FolderState& state : states) {
        changes += state.changes;
    }
    m_pool->update(states);
    m_states = states;
    if (changes.any()) {
        Q_EMIT changed(changes);
    }
}

} // namespace kindred
