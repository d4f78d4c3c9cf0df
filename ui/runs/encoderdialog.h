#pragma once

#include "pipeline/embeddingcost.h"
#include "session/tasksession.h"

#include <QDialog>

class QLabel;
class QRadioButton;

namespace kindred {

/// Offers the encoders "fast" and "best", with the time that each would take on the pool.
class EncoderDialog : public QDialog {
    Q_OBJECT

public:
    EncoderDialog(TaskSession& session, QWidget* parent);

    /// Opens it. Embedding pauses while the encoder is timed.
    void offer();
    /// Gives the session the encoder that is chosen.
    void accept() override;

private:
    void showOffers(const Result<QList<EncoderOffer>>& offers);

    TaskSession* m_session;
    QRadioButton* m_fast;
    QRadioButton* m_best;
    QLabel* m_remark;
    LatestJob m_timing;
};

} // namespace kindred
