#pragma once

#include "report/outputs.h"
#include "session/tasksession.h"
#include "ui/widgets/banner.h"

namespace kindred {

/// Writes the window's exports in the background. One whose scores would be older than the labels
/// waits for new ones.
class ExportFlow : public QObject {
    Q_OBJECT

public:
    ExportFlow(TaskSession& session, Banner& banner, QObject* parent);

    /// `request` has one target, which `checkTargets` has passed.
    void start(const ExportRequest& request);
    /// Whether an export is being written, or waits for a run.
    bool active() const { return m_writing > 0 || !m_waiting.isEmpty(); }

Q_SIGNALS:
    void announced(const QString& text);

private:
    bool isOutdated() const;
    /// Takes the next step for the exports that wait, unless new scores are on their way.
    void advance();
    void runAgain();
    void keepThreshold();
    void drop(const QString& why);
    /// Saves the run first.
    void write(const ExportRequest& request);
    void startWriting(const ExportRequest& request);

    TaskSession* m_session;
    Banner* m_banner;
    QList<ExportRequest> m_waiting;
    int m_writing = 0;
    /// Whether a run was started for the waiting exports, and has yet to finish.
    bool m_ranAgain = false;
    /// A person's threshold, which that run takes over.
    std::optional<double> m_threshold;
};

} // namespace kindred
