#pragma once

#include "session/runs.h"

namespace kindred {

/// Retrains Find in the background as labels come in: after a few of them, or at the first pause.
/// A network takes too long for that, and waits for a run. While a run of either task waits for
/// the pool to be embedded, this gives it partial results.
class Retrainer : public QObject {
    Q_OBJECT

public:
    /// `request` gives what a run would be asked just now. `runs` must outlive this.
    Retrainer(Runs& runs, std::function<LearnRequest()> request);

    bool enabled() const { return m_enabled; }
    void setEnabled(bool enabled);
    /// Keeps the run on show in place while someone studies it.
    void setHeld(bool held);

    /// A label or a setting has changed.
    void noteChange();
    /// Retrains now if the run on show is out of date.
    void catchUp();
    /// Whether it is waiting for a pause.
    bool waiting() const { return m_pause.isActive(); }
    /// Whether the run on show is about to give way to another.
    bool stale() const { return m_stale; }

Q_SIGNALS:
    void staleChanged(bool stale);

private:
    void retrainIfDue();
    void updateStale();

    Runs* m_runs;
    std::function<LearnRequest()> m_request;
    QTimer m_pause;
    /// Since the last retrain started.
    int m_changes = 0;
    bool m_enabled = true;
    bool m_held = false;
    bool m_stale = false;
};

} // namespace kindred
