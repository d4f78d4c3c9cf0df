#pragma once

#include "ui/gallery/galleryview.h"

class QLabel;

namespace kindred {

/// The gallery's current image, large, with what is known about it.
class Inspector : public QWidget {
    Q_OBJECT

public:
    Inspector(Workspace& workspace, const GalleryModel& model, GalleryView& gallery);

    QSize sizeHint() const override { return {290, 330}; }

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    void refresh();

    Workspace* m_workspace;
    const GalleryModel* m_model;
    GalleryView* m_gallery;
    Thumbnails m_pictures;
    QString m_path;
    QLabel* m_name;
    QLabel* m_facts;
};

} // namespace kindred
