#pragma once

#include "session/tasksession.h"

namespace kindred {

/// Says what runs next. A scan leads to embedding, that to the catalog, and the catalog to matching
/// the labels and to retraining. A large project that is opened gets its last run's catalog first.
///
/// Find is retrained as labels come in: after a few of them, or at the first pause. A network takes
/// too long for that, and waits for a run. While a run of either task waits for the pool to be
/// embedded, retraining gives it partial results.
class Scheduler : public QObject {
    Q_OBJECT

public:
    /// `session` must outlive this.
    explicit Scheduler(TaskSession& session);

    bool retrains() const { return m_retrains; }
    void setRetrains(bool retrains);
    /// Keeps the run on show in place while someone studies it.
    void holdRetraining(bool held);
    /// Retrains now if the run on show is out of date.
    void catchUp();
    /// Whether a retrain is waiting for a pause in the labeling.
    bool waiting() const { return m_pause.isActive(); }

private:
    void scheduleEmbedding();
    void scheduleCatalog();
    void scheduleRetraining();

    void embed();
    void restoreCatalog();
    /// A label or a setting has changed.
    void noteChange();
    void retrainIfDue();
    void updateStale();

    TaskSession* m_session;
    Pool* m_pool;
    Explorer* m_explorer;
    Runs* m_runs;
    QTimer m_pause;
    /// Since the last retrain started.
    int m_changes = 0;
    bool m_retrains = true;
    bool m_held = false;
};

} // namespace kindred
