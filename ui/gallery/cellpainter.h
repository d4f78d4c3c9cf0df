#pragma once

#include "session/thumbnails.h"
#include "ui/gallery/gallerymodel.h"

#include <QAbstractItemDelegate>

namespace kindred {

/// What goes over a picture.
struct Overlay {
    const HeatMap* heatMap = nullptr;
    QList<Box> boxes{};
    /// A detector's.
    QList<Box> detected{};
};

/// `image` is where the whole of the upright image lies, or would lie.
void paintOverlay(QPainter& painter, const QRectF& image, const Overlay& overlay);

/// Draws `picture` as large as fits in `box`, or the reason why it cannot be shown.
void paintPicture(QPainter& painter, const QRect& box, const Thumbnails::Picture* picture,
                  const QPalette& palette, const Overlay& overlay = {});

/// Draws a label's sign on the corner of `picture`: a tick, a cross, a bar for a veto, or R.
void paintBadge(QPainter& painter, const QRect& picture, Label label);

/// Draws a gallery cell: thumbnail, label badge and score.
class CellPainter : public QAbstractItemDelegate {
    Q_OBJECT

public:
    CellPainter(const GalleryModel& model, const Thumbnails& thumbnails, QObject* parent);

    /// A paired cell has the image's nearest reference image beside it.
    void setCell(QSize size, bool paired)
    {
        m_size = size;
        m_paired = paired;
    }

    /// The cells show these where they have one. Null for none.
    void setCloseUps(const Thumbnails* closeUps) { m_closeUps = closeUps; }

    QSize sizeHint(const QStyleOptionViewItem&, const QModelIndex&) const override
    {
        return m_size;
    }
    void paint(QPainter* painter, const QStyleOptionViewItem& option,
               const QModelIndex& index) const override;

private:
    void paintTags(QPainter& painter, const QRect& picture,
                   const GalleryModel::CellFacts& cell) const;

    const GalleryModel* m_model;
    const Thumbnails* m_thumbnails;
    const Thumbnails* m_closeUps = nullptr;
    QSize m_size;
    bool m_paired = false;
};

} // namespace kindred
