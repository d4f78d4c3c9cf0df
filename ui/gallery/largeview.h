#pragma once

#include "ui/gallery/clipplayer.h"
#include "ui/gallery/galleryview.h"

#include <QGraphicsView>

class QLabel;

namespace kindred {

class ComparePane;
class NeighborStrip;

/// The gallery's current image over the whole of `window`, with zoom. Labels work as in the
/// gallery. It closes when it loses the keyboard.
class LargeView : public QGraphicsView {
    Q_OBJECT

public:
    LargeView(ThumbnailSupply& supply, GalleryView& gallery, QWidget& window);

    /// At a frame of a clip, it plays the clip from there.
    void open();
    void dismiss();
    /// Opens it with a second picture, or takes that away. In Drift that is the nearest reference
    /// image. Otherwise it is another selected image, or the present one, which stays while the
    /// person moves on.
    void toggleComparison();
    /// 1 fits the window.
    double zoom() const { return m_zoom; }
    const ClipPlayer& player() const { return m_player; }
    /// As `GalleryModel::scoresAlongClip`, for the image on show.
    const QList<QPointF>& timeline() const { return m_timeline; }

Q_SIGNALS:
    /// A person has pointed out a part of the image on show.
    void boxDrawn(kindred::ItemId item, const kindred::Box& box);
    void boxesCleared(kindred::ItemId item);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void focusOutEvent(QFocusEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    /// A box that is being drawn, in the viewport's pixels.
    struct Drag {
        ItemId item;
        QPoint from;
        QPoint to;
        bool wanted = true;
        /// Whether it counts even if the mouse does not move.
        bool marksSpot = false;

        bool isClick() const;
    };

    /// Where the whole picture lies in the viewport.
    QRectF pictureRect() const;
    kindred::Box boxOf(const Drag& drag) const;
    QString keysText() const;
    void refresh();
    void arrange();
    void showCompared();
    void togglePlaying();
    void setZoom(double zoom, ViewportAnchor anchor = AnchorViewCenter);

    GalleryView* m_gallery;
    const ThumbnailSupply* m_supply;
    Thumbnails m_fitted;
    /// Decoded only once it is zoomed.
    Thumbnails m_detailed;
    QGraphicsPixmapItem* m_picture;
    QLabel* m_caption;
    QLabel* m_comparedCaption;
    QLabel* m_keys;
    NeighborStrip* m_neighbors;
    ComparePane* m_compared;
    /// The image that the others are compared with, outside Drift.
    ItemId m_held;
    qint64 m_imageKey = 0;
    GalleryModel::CellFacts m_cell;
    ClipPlayer m_player;
    QList<QPointF> m_timeline;
    std::optional<Drag> m_drag;
    double m_zoom = 1;
};

} // namespace kindred
