#pragma once

#include "session/workspace.h"

#include <QWidget>

class QLabel;

namespace kindred {

class Chart;

/// Stands beside the random sample: the prior, what the sample says, and how much the result
/// depends on it. It does no work while it is hidden.
class PriorPanel : public QWidget {
    Q_OBJECT

public:
    explicit PriorPanel(Workspace& workspace);

protected:
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;

private:
    void refreshTexts();
    void sweep();

    Workspace* m_workspace;
    QLabel* m_prior;
    QLabel* m_sample;
    Chart* m_chart;
    LatestJob m_sweep;
    /// Whether the chart is of the run on show.
    bool m_swept = false;
};

} // namespace kindred
