#pragma once

#include "ui/gallery/galleryview.h"

class QComboBox;
class QLabel;

namespace kindred {

class MapView;
class PictureRow;

/// The map of the pool with its colors and legend. It shows the gallery's selection, and the image
/// under the pointer. It does no work while it is hidden.
class MapPanel : public QWidget {
    Q_OBJECT

public:
    MapPanel(TaskSession& session, const GalleryView& gallery);

Q_SIGNALS:
    /// Highest score first.
    void lassoed(const Items& items);

protected:
    void showEvent(QShowEvent* event) override;
    void changeEvent(QEvent* event) override;

private:
    bool ready() const;
    void refresh();
    void recolor();
    void followSelection();
    void showImage(qsizetype row);
    void choose(const QList<qsizetype>& rows);

    TaskSession* m_session;
    const GalleryView* m_gallery;
    MapView* m_map;
    QComboBox* m_colorBy;
    QLabel* m_legend;
    QWidget* m_card;
    PictureRow* m_picture;
    QLabel* m_caption;
};

} // namespace kindred
