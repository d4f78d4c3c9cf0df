#include "workflows/runs.h"

#include "base/errors.h"
#include "export/scores.h"

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

/// A run that cannot be saved is still worth showing, and its scores can still be exported.
Run saved(Run run, const QString& projectPath)
{
    const auto id =
        Project::open(projectPath).and_then([&](Project project) { return project.addRun(run); });
    if (id) {
        run.id = *id;
    } else {
        run.warnings << u"This run is not saved. "_s + messageOf(id.error());
    }
    return run;
}

} // namespace

Runs::Runs(JobRunner& jobs, FileHashes& hashes, const MethodRegistry& methods, Pool& pool)
    : m_jobs(&jobs), m_hashes(&hashes), m_methods(&methods), m_pool(&pool)
{
    connect(&jobs, &JobRunner::tick, this, &Runs::collectStep);
}

Result<> Runs::setProject(const Project& project, Task task)
{
    m_jobs->stop(std::exchange(m_job, 0));
    m_live.reset();
    m_project = project;
    m_task = task;
    m_history.clear();
    const auto loaded = loadHistory();
    setShown(std::nullopt);
    Q_EMIT runningChanged();
    return m_history.isEmpty() ? loaded : show(m_history.first().id);
}

Result<> Runs::loadHistory()
{
    return m_project->runs().transform([this](const QList<Run>& runs) {
        m_history = runs;
        m_history.removeIf([this](const Run& run) { return run.settings.task != m_task; });
    });
}

Result<> Runs::start(const LearnRequest& request)
{
    if (running() || !m_project) {
        return failure(running() ? "A run is already under way." : "Open a folder first.");
    }
    if (auto sound = checkSettings(request.settings, *m_methods); !sound) {
        return sound;
    }
    m_pool->holdEmbedding();
    m_steps = std::make_shared<Mailbox<std::optional<Run>>>();
    const LearnWatcher watcher{m_pool->skipReporter(),
                               [steps = m_steps](const Run& run) { steps->put(run); }};
    const auto work = [request, watcher, methods = m_methods, hashes = m_hashes,
                       path = m_project->path()](const Job& job) {
        return learn(request, *methods, *hashes, job, watcher).transform([&](const Run& run) {
            return saved(run, path);
        });
    };
    const auto id = std::make_shared<JobRunner::Id>();
    m_job = *id =
        m_jobs->start<Run>(JobRunner::Lane::Heavy, work, [this, id](const Result<Run>& result) {
            if (*id == m_job) {
                end(result);
            }
        });
    Q_EMIT runningChanged();
    return {};
}

void Runs::collectStep()
{
    if (!running()) {
        return;
    }
    if (auto step = m_steps->take()) {
        m_live = std::move(step);
        Q_EMIT stepped();
    }
}

void Runs::end(const Result<Run>& result)
{
    m_job = 0;
    m_live.reset();
    m_pool->releaseEmbedding();
    Q_EMIT runningChanged();
    if (!result) {
        if (result.error().kind != Error::Kind::Stopped) {
            Q_EMIT problem(messageOf(result.error()));
        }
        return;
    }
    if (const auto loaded = loadHistory(); !loaded) {
        Q_EMIT problem(messageOf(loaded.error()));
    }
    setShown(*result);
    Q_EMIT finished();
    // This only checks the cache, unless the pool has grown since the run's snapshot.
    if (!m_pool->embedded()) {
        m_pool->embed();
    }
}

Result<> Runs::show(qint64 id)
{
    return m_project->run(id).transform([this](const Run& run) { setShown(run); });
}

void Runs::setShown(std::optional<Run> run)
{
    m_shown = std::move(run);
    m_ranked.clear();
    m_scores.clear();
    m_images.clear();
    m_ranks.clear();
    if (m_shown) {
        m_round = m_shown->history.roundAt(m_shown->stop.step);
        for (const qsizetype index : ranking(*m_shown)) {
            if (const RunImage& image = m_shown->images.at(index); image.problem.isEmpty()) {
                m_ranks.insert(image.path, m_ranked.size());
                m_ranked << image.path;
                m_images << index;
                m_scores << scoreOf(m_shown->logits.at(index));
            }
        }
    }
    Q_EMIT shownChanged();
}

void Runs::setRound(qsizetype round)
{
    if (hasRounds() && round >= 0 && round < m_shown->history.rounds().size() &&
        std::exchange(m_round, round) != round) {
        Q_EMIT roundChanged();
    }
}

void Runs::setThreshold(double threshold)
{
    if (m_shown) {
        m_shown->threshold = threshold;
        Q_EMIT thresholdChanged();
    }
}

Result<> Runs::saveThreshold()
{
    return m_shown ? m_project->setThreshold(m_shown->id, m_shown->threshold) : Result<>();
}

} // namespace kindred
