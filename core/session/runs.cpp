#include "session/runs.h"

#include "base/errors.h"
#include "base/translation.h"
#include "pipeline/settingscheck.h"
#include "results/sortresults.h"

#include <Qt>

namespace kindred {
namespace {

Result<qint64> addRunTo(const QString& projectPath, const Run& run)
{
    TRY_ASSIGN(Project project, Project::reopen(projectPath));
    return project.addRun(run);
}

/// A run that cannot be saved is still worth showing, and its scores can still be exported.
Run saved(Run run, const QString& projectPath)
{
    const auto id = addRunTo(projectPath, run);
    if (id) {
        run.id = *id;
    } else {
        run.warn("not_saved", tr("This run is not saved. ") + messageOf(id.error()));
    }
    return run;
}

Ranking rankingWithFocus(Run run, const QString& focus)
{
    return Ranking::of(run.isSort() ? focusedOn(std::move(run), focus) : std::move(run));
}

QList<double> thresholdsOf(const RunSummary& run)
{
    QList<double> thresholds;
    std::ranges::transform(run.sort.classes, std::back_inserter(thresholds),
                           &ClassResult::threshold);
    return thresholds;
}

} // namespace

/// A run on its way into the project. Whichever thread comes first saves it, and any other waits.
struct Runs::Saving {
    Run run;
    QString path;
    std::once_flag once{};
    Result<qint64> id{};

    const Result<qint64>& finish()
    {
        std::call_once(once, [this] { id = addRunTo(path, run); });
        return id;
    }
};

Runs::Runs(JobRunner& jobs, FileHashes& hashes, const MethodRegistry& methods, Pool& pool)
    : m_hashes(&hashes), m_methods(&methods), m_pool(&pool), m_job(jobs, JobRunner::Lane::Heavy),
      m_retrain(jobs, JobRunner::Lane::Interactive), m_keeping(jobs, JobRunner::Lane::Files),
      m_loading(jobs, JobRunner::Lane::Interactive)
{
    connect(&jobs, &JobRunner::tick, this, &Runs::collectStep);
}

Result<> Runs::setProject(const Project& project, TaskId taskId)
{
    m_job.drop();
    m_retrain.drop();
    for (const auto& then : std::exchange(m_afterSaving, {})) {
        then(stopped());
    }
    if (const auto kept = finishSaving(); !kept) {
        complain(kept.error());
    }
    m_live.reset();
    m_project = project;
    m_taskId = taskId;
    m_history.clear();
    const auto loaded = loadHistory();
    setShown({});
    Q_EMIT runningChanged();
    TRY(loaded);
    if (!m_history.isEmpty()) {
        TRY_ASSIGN(Run newest, load(m_history.first().id));
        setShown(rankingWithFocus(std::move(newest), m_focus));
        Q_EMIT wentBack();
    }
    return {};
}

Result<> Runs::loadHistory()
{
    TRY_ASSIGN(const QList<RunSummary>& runs, m_project->runs());
    m_history = runs;
    m_history.removeIf([this](const RunSummary& run) { return run.taskId != m_taskId; });
    Q_EMIT historyChanged();
    return {};
}

Result<> Runs::refreshHistory()
{
    TRY_ASSIGN(QList<RunSummary> runs, m_project->runs());
    runs.removeIf([this](const RunSummary& run) { return run.taskId != m_taskId; });
    const auto listed = [](const RunSummary& run) { return std::pair(run.id, run.name); };
    return std::ranges::equal(runs, m_history, {}, listed, listed) ? Result<>() : loadHistory();
}

Result<> Runs::start(const LearnRequest& request, bool ofPool)
{
    if (running() || !m_project) {
        return failure(running() ? "A run is already under way." : "Open a folder first.");
    }
    TRY(checkSettings(request.settings, *m_methods));
    m_steps = std::make_shared<Mailbox<std::optional<Run>>>();
    const LearnWatcher watcher{m_pool->skipReporter(),
                               [steps = m_steps](const Run& run) { steps->put(run); }};
    const auto work = [request, watcher, focus = m_focus, methods = m_methods, hashes = m_hashes,
                       path = m_project->path()](const Job& job) {
        return learn(request, *methods, *hashes, job, watcher).transform([&](const Run& run) {
            return rankingWithFocus(saved(run, path), focus);
        });
    };
    launch(work, ofPool && !request.settings.encoder.trainsNetwork());
    return {};
}

void Runs::start(const ApplyRequest& request)
{
    m_steps = std::make_shared<Mailbox<std::optional<Run>>>();
    launch(
        [request, focus = m_focus, skipped = m_pool->skipReporter(), hashes = m_hashes,
         path = m_project->path()](const Job& job) {
            Run last;
            return applySaved(
                       request, *hashes, job, [&](const Run& run) { last = saved(run, path); },
                       skipped)
                .transform([&] { return rankingWithFocus(last, focus); });
        },
        false);
}

void Runs::launch(std::function<Result<Ranking>(const Job&)> work, bool ofPool)
{
    m_retrain.drop();
    m_ofPool = ofPool;
    m_loading.drop();
    Q_EMIT aboutToRun();
    m_job.start<Ranking>(std::move(work), [this](const Result<Ranking>& result) { end(result); });
    Q_EMIT runningChanged();
}

void Runs::retrain(LearnRequest request)
{
    request.quick = true;
    const auto work = [request, methods = m_methods, hashes = m_hashes,
                       earlier = RunSummary(m_shown.run), focus = m_focus,
                       beside = m_pool->embedding()](const Job& job) -> Result<Ranking> {
        job.report({tr("Learning from your labels")});
        auto run =
            sharingCores(beside, [&] { return learn(request, *methods, *hashes, {job.stop}); });
        if (!run || job.stop.stop_requested()) {
            return job.stop.stop_requested() ? stopped() : passOn(run);
        }
        if (run->isSort()) {
            keepMovedThresholds(earlier, *run);
        }
        return rankingWithFocus(*std::move(run), focus);
    };
    m_retrain.start<Ranking>(
        work, [this, partial = request.catalog->pending > 0](Result<Ranking> result) {
            if (result) {
                // A threshold may have moved while it learned.
                const QList<double> thresholds = thresholdsOf(result->run);
                keepMovedThresholds(m_shown.run, result->run);
                setShown(thresholds == thresholdsOf(result->run)
                             ? *result
                             : rankingWithFocus(result->run, m_focus));
            } else if (!partial) {
                // What is too little to learn from now may be enough later.
                complain(result.error());
            }
            Q_EMIT retrained(result.has_value());
        });
}

Result<> Runs::keep()
{
    if (auto finished = finishSaving(); !finished || shown() == nullptr || shown()->id != 0) {
        return finished;
    }
    TRY_ASSIGN(m_shown.run.id, m_project->addRun(m_shown.run));
    return loadHistory();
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

void Runs::complain(const Error& error)
{
    if (error.kind != Error::Kind::Stopped) {
        Q_EMIT problem(messageOf(error));
    }
}

void Runs::end(const Result<Ranking>& result)
{
    m_retrain.drop();
    m_live.reset();

    Q_EMIT runningChanged();
    // Batches before one that failed are in the project.
    if (const auto loaded = loadHistory(); !loaded) {
        complain(loaded.error());
    }
    if (!result) {
        complain(result.error());
        return;
    }
    setShown(*result);
    Q_EMIT finished();
}

std::function<Result<Run>()> Runs::loader(qint64 id) const
{
    return [file = m_project->workingFile(), id]() -> Result<Run> {
        TRY_ASSIGN(const Project project, Project::reopen(file));
        return project.run(id);
    };
}

void Runs::show(qint64 id)
{
    showStored(id, true);
}

void Runs::showStored(qint64 id, bool chosen)
{
    m_retrain.drop();
    const auto work = [load = loader(id), focus = m_focus](const Job& job) {
        job.report({tr("Opening the run")});
        return load().transform([&](Run run) { return rankingWithFocus(std::move(run), focus); });
    };
    m_loading.run<Ranking>(isLarge() || m_pool->imageCount() > kMaxImagesInFrame, work,
                           [this, chosen](Result<Ranking> ranking) {
                               if (!ranking) {
                                   complain(ranking.error());
                                   return;
                               }
                               m_retrain.drop();
                               setShown(std::move(*ranking));
                               m_chosen = chosen;
                               Q_EMIT wentBack();
                           });
}

Result<> Runs::rename(qint64 id, const QString& name)
{
    TRY(m_project->renameRun(id, name));
    if (m_shown.run.id == id) {
        m_shown.run.name = name.simplified();
    }
    return loadHistory();
}

Result<> Runs::remove(qint64 id)
{
    TRY(m_project->deleteRun(id));
    TRY(loadHistory());
    if (m_shown.run.id == id) {
        setShown({});
        if (!m_history.isEmpty()) {
            showStored(m_history.first().id, false);
        }
    }
    return {};
}

void Runs::setStale(bool stale)
{
    if (std::exchange(m_stale, stale) != stale) {
        Q_EMIT staleChanged(stale);
    }
}

void Runs::setFocus(const QString& name)
{
    if (std::exchange(m_focus, name) != name && m_shown.run.isSort()) {
        m_shown = rankingWithFocus(m_shown.run, name);
        Q_EMIT shownChanged();
    }
}

void Runs::setShown(Ranking ranking)
{
    const SortResult& sort = ranking.run.sort;
    m_shown = sort.focus == sort.indexOf(m_focus) ? std::move(ranking)
                                                  : rankingWithFocus(ranking.run, m_focus);
    m_loading.drop();
    m_chosen = false;
    m_round = m_shown.run.history.roundAt(m_shown.run.training.stop.step);
    Q_EMIT shownChanged();
}

void Runs::setRound(qsizetype round)
{
    if (hasRounds() && round >= 0 && round < m_shown.run.history.rounds().size() &&
        std::exchange(m_round, round) != round) {
        Q_EMIT roundChanged();
    }
}

void Runs::setThreshold(double threshold)
{
    if (shown() != nullptr) {
        m_shown.run.setThreshold(threshold);
        Q_EMIT thresholdChanged();
    }
}

Result<> Runs::storeThreshold(qint64 id)
{
    const Run& run = m_shown.run;
    if (!run.isSort()) {
        return m_project->setThreshold(id, run.threshold);
    }
    return run.sort.focus < 0 ? Result<>()
                              : m_project->setClassThreshold(id, run.sort.focus, run.threshold);
}

Result<> Runs::saveThreshold()
{
    if (m_shown.run.id != 0) {
        return storeThreshold(m_shown.run.id);
    }
    if (isLarge() && !m_saving) {
        keepInBackground();
    }
    return isLarge() ? Result<>() : keep();
}

void Runs::keepThen(std::function<void(const Result<>&)> then)
{
    if (!isLarge() || (m_shown.run.id != 0 && !m_saving)) {
        then(keep());
        return;
    }
    m_afterSaving << std::move(then);
    if (!m_saving) {
        keepInBackground();
    }
}

void Runs::keepInBackground()
{
    m_saving = std::make_shared<Saving>(m_shown.run, m_project->path());
    m_keeping.start<qint64>(
        [saving = m_saving](const Job& job) {
            job.report({tr("Saving the run")});
            return saving->finish();
        },
        [this](const Result<qint64>&) {
            if (const auto kept = finishSaving(); !kept) {
                complain(kept.error());
            }
        });
}

Result<> Runs::adoptSaved(Saving& saving)
{
    TRY_ASSIGN(const qint64 kept, saving.finish());
    // The threshold may have moved on, and another run may be on show.
    if (m_shown.run.id == 0 &&
        (saving.run.isSort() ? m_shown.run.classLogits.isSharedWith(saving.run.classLogits)
                             : m_shown.run.logits.isSharedWith(saving.run.logits))) {
        m_shown.run.id = kept;
    }
    if ((m_shown.run.id == 0 && !m_shown.run.isSort()) || m_shown.run.id == kept) {
        TRY(storeThreshold(kept));
    }
    return loadHistory();
}

Result<> Runs::finishSaving()
{
    const auto saving = std::exchange(m_saving, nullptr);
    if (!saving) {
        return {};
    }
    m_keeping.drop();
    const Result<> saved = adoptSaved(*saving);
    for (const auto& then : std::exchange(m_afterSaving, {})) {
        then(saved);
    }
    return saved;
}

} // namespace kindred
