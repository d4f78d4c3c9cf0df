#include "session/scheduler.h"

namespace kindred {
namespace {

constexpr int kFewLabels = 5;
constexpr std::chrono::milliseconds kPause(300);

/// A saved model stays on show until a run takes its place.
bool isCurrent(const Run& run, const LearnRequest& request)
{
    const Catalog& catalog = *request.catalog;
    const bool sameLabels = request.isSort() ? run.sortLabels == request.sortLabels
                                             : run.marks == teaching(request.marks);
    if (run.applied || run.settings != request.settings || !sameLabels) {
        return run.applied.has_value();
    }
    if (run.settings.encoder.isImported() && run.featureKey != catalog.source->key()) {
        return false;
    }
    // A part of the pool never takes the place of more.
    if (catalog.pending > 0) {
        return run.pending == catalog.pending || run.images.size() >= catalog.items.size();
    }
    return std::ranges::equal(run.images, catalog.items, {}, &RunImage::item) &&
           (run.isDrift() || std::ranges::equal(run.images, catalog.embedded.files, {},
                                                &RunImage::hash, &EmbeddedFile::hash));
}

} // namespace

Scheduler::Scheduler(TaskSession& session)
    : m_session(&session), m_pool(&session.project().pool()),
      m_explorer(&session.project().explorer()), m_runs(&session.runs())
{
    scheduleEmbedding();
    scheduleCatalog();
    scheduleRetraining();
    connect(&session, &TaskSession::labelsChanged, &session.project().backup(),
            &LabelBackup::noteChange);
}

void Scheduler::scheduleEmbedding()
{
    connect(m_pool, &Pool::needsEmbedding, this, &Scheduler::embed);
    connect(m_explorer, &Explorer::restored, this, &Scheduler::embed);
    // The two share a lane, so a run that leaves the embedding to the pool waits for the pool's
    // job.
    connect(m_runs, &Runs::aboutToRun, this, [this] {
        m_pool->followFeatureFiles();
        m_runs->isOfPool() ? m_pool->resume() : m_pool->pause();
    });
    connect(m_session, &TaskSession::labelsChanged, m_pool, &Pool::followFeatureFiles);
    // This only checks the cache, unless the pool has grown since the run's snapshot.
    connect(m_runs, &Runs::finished, this, &Scheduler::embed);

    const auto preferLabeled = [this] {
        if (const LabelBook& book = m_session->book(); !m_pool->embedded()) {
            m_pool->preferLabeled(book.picks() + itemsWith(book.labels(), Label::Negative));
        }
    };
    connect(m_session, &TaskSession::labelsChanged, this, preferLabeled);
    connect(m_session, &TaskSession::taskChanged, this, preferLabeled);
    connect(m_pool, &Pool::embeddedChanged, this, preferLabeled);
}

void Scheduler::embed()
{
    const bool runEmbeds = m_runs->running() && !m_runs->isOfPool();
    if (!runEmbeds && !m_explorer->restoring()) {
        m_pool->resume();
    }
}

void Scheduler::scheduleCatalog()
{
    connect(m_pool, &Pool::embeddedChanged, m_explorer, &Explorer::followPool);
    connect(m_session, &TaskSession::labelsChanged, m_explorer, &Explorer::wantCatalog);
    connect(m_session, &TaskSession::opened, this, &Scheduler::restoreCatalog);
    connect(m_pool, &Pool::scanFailed, this, [this] {
        // A provisional catalog may be of a folder that has gone.
        if (!m_pool->soFar()) {
            m_explorer->forgetCatalog();
        }
    });
    const auto hold = [this] {
        m_explorer->setHeld(m_session->task() == Task::Drift && m_runs->running() &&
                            !m_runs->waiting());
    };
    connect(m_runs, &Runs::runningChanged, this, hold);
    connect(m_pool, &Pool::embeddedChanged, this, hold);

    const auto matchLabels = [this] { m_session->book().followContent(nullptr); };
    connect(m_session, &TaskSession::opened, this, matchLabels);
    connect(&m_session->project(), &ProjectSession::filesChanged, this, matchLabels);
    connect(m_explorer, &Explorer::catalogChanged, this, [this] {
        if (const auto catalog = m_explorer->wholeCatalog()) {
            m_session->book().followContent(catalog);
        }
    });
}

void Scheduler::restoreCatalog()
{
    const Run* run = m_runs->shown();
    const RunSettings& settings = m_session->settings();
    // A run of format 1 has no groups, and imported features are known only file by file.
    if (m_runs->isLarge() && !run->isDrift() && !run->applied && run->pending == 0 &&
        !run->grouping.by.isEmpty() && run->settings.groupBy == settings.groupBy &&
        !settings.encoder.isImported() && !settings.encoder.trainsNetwork()) {
        m_explorer->restoreCatalog(*run, m_session->project().hashes());
    }
}

void Scheduler::scheduleRetraining()
{
    connect(&m_session->book(), &LabelBook::changed, this, [this](bool teaches) {
        if (teaches) {
            noteChange();
        }
    });
    connect(m_session, &TaskSession::settingsChanged, this, &Scheduler::noteChange);
    connect(m_session, &TaskSession::taskChanged, this, &Scheduler::catchUp);
    connect(m_explorer, &Explorer::catalogChanged, this, &Scheduler::catchUp);
    m_pause.setSingleShot(true);
    m_pause.callOnTimeout(this, &Scheduler::catchUp);
    const auto takeBacklog = [this] {
        if (m_changes > 0) {
            catchUp();
        }
    };
    connect(m_runs, &Runs::retrained, this, [this, takeBacklog](bool shown) {
        // A waiting run keeps the backlog, so a failure would be tried for ever.
        if (shown || !m_runs->running()) {
            takeBacklog();
        }
    });
    // Whoever starts a run, stops one or goes back to one wants to see that one.
    const auto forget = [this] {
        m_pause.stop();
        m_changes = 0;
    };
    connect(m_runs, &Runs::finished, this, [this, forget, takeBacklog] {
        m_runs->shown()->training.ending == Ending::Stopped ? forget() : takeBacklog();
    });
    connect(m_runs, &Runs::wentBack, this, forget);
    connect(m_runs, &Runs::runningChanged, this, [this, forget] {
        if (m_runs->running()) {
            forget();
            catchUp();
        }
    });
    for (const auto signal :
         {&Runs::runningChanged, &Runs::finished, &Runs::wentBack, &Runs::shownChanged}) {
        connect(m_runs, signal, this, &Scheduler::updateStale);
    }
    connect(m_runs, &Runs::retrained, this, &Scheduler::updateStale);
}

void Scheduler::updateStale()
{
    const Run* shown = m_runs->shown();
    const bool retrains = m_retrains && !m_held && shown != nullptr && !shown->isDrift() &&
                          !shown->applied && !shown->settings.encoder.trainsNetwork();
    const bool stale = m_runs->running() || m_runs->retraining() || (retrains && waiting());
    m_runs->setStale(stale);
}

void Scheduler::setRetrains(bool retrains)
{
    m_retrains = retrains;
    catchUp();
}

void Scheduler::holdRetraining(bool held)
{
    if (std::exchange(m_held, held) != held && m_changes > 0) {
        catchUp();
    }
}

void Scheduler::noteChange()
{
    m_pause.start(++m_changes < kFewLabels ? kPause : std::chrono::milliseconds(0));
    updateStale();
}

void Scheduler::catchUp()
{
    retrainIfDue();
    updateStale();
}

void Scheduler::retrainIfDue()
{
    const bool wanted = m_runs->running() ? m_runs->waiting() : m_retrains;
    if (!wanted) {
        return;
    }
    if (m_held || m_runs->retraining()) {
        // Nothing else may come to ask again, as when the last images have just been embedded.
        m_changes = std::max(m_changes, m_runs->running() ? 0 : 1);
        return;
    }
    m_pause.stop();
    // The run that is waiting will not know of these changes.
    m_changes = m_runs->running() ? m_changes : 0;
    const LearnRequest request = m_session->task() == Task::Find || m_runs->waiting()
                                     ? m_session->request()
                                     : LearnRequest();
    if (request.catalog && request.hasQuery() && !request.settings.encoder.trainsNetwork() &&
        (m_runs->shown() == nullptr || !isCurrent(*m_runs->shown(), request))) {
        m_runs->retrain(request);
    }
}

} // namespace kindred
