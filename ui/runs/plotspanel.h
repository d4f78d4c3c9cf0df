#pragma once

#include "session/tasksession.h"

#include <QWidget>

class QToolButton;

namespace kindred {

class Chart;

/// The plots of the run that is training, or else of the one on show.
class PlotsPanel : public QWidget {
    Q_OBJECT

public:
    explicit PlotsPanel(TaskSession& session);

Q_SIGNALS:
    /// A plot of the shown run was clicked at this round.
    void roundChosen(qsizetype round);
    void rivalsWanted();
    void dismissed();

private:
    void refresh();
    void showBatch(double place);
    void refreshRoc();
    void refreshHistogram();

    TaskSession* m_session;
    Chart* m_rate;
    Chart* m_loss;
    Chart* m_entropy;
    Chart* m_banks;
    Chart* m_batches;
    Chart* m_roc;
    Chart* m_histogram;
    QToolButton* m_more;
    LatestJob m_rocJob;
};

} // namespace kindred
