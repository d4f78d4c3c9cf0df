#pragma once

#include "ui/gallery/gallerymodel.h"
#include "ui/widgets/banner.h"

class QComboBox;
class QPushButton;
class QSlider;

namespace kindred {

/// Goes through the shown run's rounds, and stops or continues the run at one of them.
class RoundBar : public QWidget {
    Q_OBJECT

public:
    RoundBar(TaskSession& session, GalleryModel& model, Banner& banner);

    /// Whether the run on show can be stopped or continued at a round just now.
    static bool canResume(TaskSession& session);

protected:
    void showEvent(QShowEvent* event) override;

private:
    void refresh();

    TaskSession* m_session;
    GalleryModel* m_model;
    QLabel* m_title;
    QSlider* m_slider;
    QComboBox* m_change;
    QPushButton* m_stop;
    QPushButton* m_runOn;
};

} // namespace kindred
