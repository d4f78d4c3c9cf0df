#pragma once

#include "ui/gallery/galleryview.h"

#include <QGraphicsView>

namespace kindred {

/// The gallery's current image over the whole of `window`, with zoom. Labels work as in the
/// gallery. It closes when it loses the keyboard.
class LargeView : public QGraphicsView {
    Q_OBJECT

public:
    LargeView(ThumbnailSupply& supply, GalleryView& gallery, QWidget& window);

    void open();
    void dismiss();
    /// 1 fits the window.
    double zoom() const { return m_zoom; }

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void focusOutEvent(QFocusEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    void refresh();
    void setZoom(double zoom, ViewportAnchor anchor = AnchorViewCenter);

    GalleryView* m_gallery;
    Thumbnails m_fitted;
    /// Decoded only once it is zoomed.
    Thumbnails m_detailed;
    QGraphicsPixmapItem* m_picture;
    qint64 m_imageKey = 0;
    Label m_label = Label::None;
    double m_zoom = 1;
};

} // namespace kindred
