#pragma once

#include "session/tasksession.h"

#include <deque>

namespace kindred {

/// Says how much the latest answers have changed what Find or Sort predicts for the other images.
class LearningProgress : public QObject {
    Q_OBJECT

public:
    struct Effect {
        qsizetype answers = 0;
        /// The unlabeled images whose prediction changed, as a share of the predicted ones.
        double change = 0;
        /// Whether most of the answers were about images that the model was unsure of. Confirming
        /// what it is sure of changes little, however much is left to learn.
        bool ofUnsure = false;

        bool hasLeveledOff() const { return ofUnsure && change <= 0.05; }
    };

    /// `session` must outlive this.
    explicit LearningProgress(TaskSession& session);

    /// Empty until twenty answers have been given to this task since it was opened.
    const std::optional<Effect>& effect() const { return m_effect; }

Q_SIGNALS:
    void changed();

private:
    struct Snapshot {
        qsizetype answers = 0;
        qsizetype unsureAnswers = 0;
        /// For each image of the run: 0 if nothing is predicted, or a number for what is.
        QList<quint32> predictions{};
        /// Since the snapshot that it was compared with.
        std::optional<Effect> effect{};
    };

    static Snapshot snapshotOf(const Run& run, const Marks& marks, const SortLabels& classes);
    static Effect effectBetween(const Snapshot& before, const Snapshot& after);
    void follow();
    void forget();

    TaskSession* m_session;
    LatestJob m_job;
    /// Oldest first.
    std::deque<Snapshot> m_snapshots;
    std::optional<Effect> m_effect;
};

} // namespace kindred
