#pragma once

#include "ui/gallery/galleryview.h"

class QLabel;

namespace kindred {

class Trail;

/// The gallery's current image, large, with what is known about it.
class Inspector : public QWidget {
    Q_OBJECT

public:
    Inspector(TaskSession& session, const GalleryModel& model, GalleryView& gallery);

    QSize sizeHint() const override { return {264, 340}; }

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    void refresh();

    TaskSession* m_session;
    const GalleryModel* m_model;
    GalleryView* m_gallery;
    Thumbnails m_pictures;
    ItemId m_item;
    /// The reference image that is shown beside it, if any.
    ItemId m_nearest;
    QLabel* m_name;
    QLabel* m_facts;
    Trail* m_trail;
};

} // namespace kindred
