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
    RoundBar(Workspace& workspace, GalleryModel& model, Banner& banner);

    /// Whether the run on show can be stopped or continued at a round just now.
    static bool canResume(Workspace& workspace);

protected:
    void showEvent(QShowEvent* event) override;

private:
    void refresh();

    Workspace* m_workspace;
    GalleryModel* m_model;
    QLabel* m_title;
    QSlider* m_slider;
    QComboBox* m_change;
    QPushButton* m_stop;
    QPushButton* m_runOn;
};

} // namespace kindred
