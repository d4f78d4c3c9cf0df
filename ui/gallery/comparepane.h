#pragma once

#include "session/thumbnails.h"

#include <QWidget>

namespace kindred {

/// A second picture beside the large view's. It shows the same part at the same zoom, and passes
/// the wheel and drags on to that view.
class ComparePane : public QWidget {
    Q_OBJECT

public:
    /// `viewport` is the large view's, and as large as this.
    ComparePane(ThumbnailSupply& supply, QWidget& viewport, QWidget* parent);

    /// The image is decoded to `longest` pixels.
    void showImage(ItemId item, int longest);
    ItemId item() const { return m_item; }

    /// `picture` is where the other picture lies in its viewport.
    void follow(const QRectF& picture, bool pans);
    QRectF place() const { return m_place; }

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    QWidget* m_viewport;
    Thumbnails m_pictures;
    ItemId m_item;
    QRectF m_place;
    bool m_pans = false;
};

} // namespace kindred
