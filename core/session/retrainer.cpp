#include "session/retrainer.h"

namespace kindred {
namespace {

constexpr int kFewLabels = 5;
constexpr std::chrono::milliseconds kPause(300);

/// A saved model stays on show until a run takes its place.
bool isCurrent(const Run& run, const LearnRequest& request)
{
    const Catalog& catalog = *request.catalog;
    if (run.applied || run.settings != request.settings || run.marks != teaching(request.marks)) {
        return run.applied.has_value();
    }
    // A part of the pool never takes the place of more.
    if (catalog.pending > 0) {
        return run.pending == catalog.pending || run.images.size() >= catalog.paths.size();
    }
    return std::ranges::equal(run.images, request.pool, {}, &RunImage::path) &&
           (run.shift || std::ranges::equal(run.images, catalog.embedded.files, {}, &RunImage::hash,
                                            &EmbeddedFile::hash));
}

} // namespace

Retrainer::Retrainer(Runs& runs, std::function<LearnRequest()> request)
    : m_runs(&runs), m_request(std::move(request))
{
    m_pause.setSingleShot(true);
    m_pause.callOnTimeout(this, &Retrainer::catchUp);
    const auto takeBacklog = [this] {
        if (m_changes > 0) {
            catchUp();
        }
    };
    connect(&runs, &Runs::retrained, this, [this, takeBacklog](bool shown) {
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
    connect(&runs, &Runs::finished, this, [this, forget, takeBacklog] {
        m_runs->shown()->ending == Ending::Stopped ? forget() : takeBacklog();
    });
    connect(&runs, &Runs::wentBack, this, forget);
    connect(&runs, &Runs::runningChanged, this, [this, forget] {
        if (m_runs->running()) {
            forget();
            catchUp();
        }
    });
    for (const auto signal :
         {&Runs::runningChanged, &Runs::finished, &Runs::wentBack, &Runs::shownChanged}) {
        connect(&runs, signal, this, &Retrainer::updateStale);
    }
    connect(&runs, &Runs::retrained, this, &Retrainer::updateStale);
}

void Retrainer::updateStale()
{
    const Run* shown = m_runs->shown();
    const bool retrains = m_enabled && !m_held && shown != nullptr && !shown->shift &&
                          !shown->applied && !shown->settings.encoder.trainsNetwork();
    const bool stale = m_runs->running() || m_runs->retraining() || (retrains && waiting());
    if (std::exchange(m_stale, stale) != stale) {
        Q_EMIT staleChanged(stale);
    }
}

void Retrainer::setEnabled(bool enabled)
{
    m_enabled = enabled;
    catchUp();
}

void Retrainer::setHeld(bool held)
{
    if (std::exchange(m_held, held) != held && m_changes > 0) {
        catchUp();
    }
}

void Retrainer::noteChange()
{
    m_pause.start(++m_changes < kFewLabels ? kPause : std::chrono::milliseconds(0));
    updateStale();
}

void Retrainer::catchUp()
{
    retrainIfDue();
    updateStale();
}

void Retrainer::retrainIfDue()
{
    const bool wanted = m_runs->running() ? m_runs->waiting() : m_enabled;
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
    const LearnRequest request = m_request();
    if (request.catalog && !request.picks.isEmpty() && !request.settings.encoder.trainsNetwork() &&
        (m_runs->shown() == nullptr || !isCurrent(*m_runs->shown(), request))) {
        m_runs->retrain(request);
    }
}

} // namespace kindred
