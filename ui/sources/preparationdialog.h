#pragma once

#include "session/latestjob.h"
#include "session/tasksession.h"

#include <QDialog>

class QDoubleSpinBox;
class QLabel;
class QLineEdit;

namespace kindred {

/// Sets the project's crop, value range and bands, beside an image and what the model sees of it.
/// It lives as long as the window, since its jobs may outlast a showing.
class PreparationDialog : public QDialog {
    Q_OBJECT

public:
    PreparationDialog(TaskSession& session, QWidget* parent);

    /// Starts from `image`, or from the pool's first if that is empty.
    void edit(const QString& image);
    void accept() override;

private:
    QLayout* makeForm();
    Result<Preparation> typed() const;
    void showAnother();
    void refresh();

    TaskSession* m_session;
    LatestJob m_job;
    QString m_image;
    QLabel* m_name;
    QLabel* m_whole;
    QLabel* m_seen;
    /// Top, bottom, left and right, in percent.
    std::array<QDoubleSpinBox*, 4> m_edges{};
    QLineEdit* m_range;
    QLineEdit* m_bands;
    QLabel* m_remark;
};

} // namespace kindred
