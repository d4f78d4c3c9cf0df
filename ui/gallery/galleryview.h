#pragma once

#include "session/thumbnails.h"
#include "ui/gallery/gallerymodel.h"
#include "ui/gallery/gridview.h"

namespace kindred {

class CellPainter;

/// A grid of thumbnails that decodes only what is on screen or about to be.
class GalleryView : public GridView {
    Q_OBJECT

public:
    static constexpr int kMinCellSide = 64;
    static constexpr int kMaxCellSide = 560;

    GalleryView(GalleryModel& model, ThumbnailSupply& supply);

    const GalleryModel& images() const { return *m_model; }
    /// The images that the selected cells show, without any that lie behind them.
    Items selectedItems() const;
    /// Whether the image has been on screen at any time.
    bool hasShown(int row) const;

    /// The first and the last. Both are -1 if none is selected.
    std::pair<int, int> selectedRows() const;
    /// Makes `row`, or the nearest one, current and the only one selected.
    void goTo(int row);
    /// Shown when there is nothing else.
    void setEmptyText(const QString& text);
    /// Shows each image beside its nearest reference image.
    void setPaired(bool paired);
    /// Crops each thumbnail to the hottest place of its heat map.
    void setCloseUp(bool closeUp);
    /// A cell has about the area of a square with this side. It is remembered.
    int cellSide() const { return m_cellSide; }
    void setCellSide(int side);
    /// By so many notches of a wheel.
    void enlarge(double notches);
    /// A cell's width over its height, which is that of the usual picture.
    double cellShape() const { return m_shape; }
    /// Takes the shape from the next pictures that are shown.
    void forgetShape() { m_shapeSettled = false; }
    Thumbnails& thumbnails() { return m_thumbnails; }

    /// Letters are commands here, not a search.
    void keyboardSearch(const QString&) override {}

Q_SIGNALS:
    /// The images on screen and just below, as they were last painted.
    void showed(const Items& items);
    void cellSideChanged(int side);
    /// A person has used the keys or the mouse in it.
    void browsed();

protected:
    void resizeEvent(QResizeEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;

private:
    void fitCells();
    void settleShape();
    void paintEmptyState();
    void noteShown();
    void restoreCursor();
    /// Down to the last that is on screen, selected or under the cursor.
    int rowsInUse() const;

    const GalleryModel* m_model;
    Thumbnails m_thumbnails;
    Thumbnails m_closeUps;
    CellPainter* m_painter;

    /// Where to put the cursor once the model has been reset.
    int m_row = 0;
    ItemId m_item;
    int m_scroll = 0;
    int m_cellSide;
    double m_shape = 1;
    bool m_shapeSettled = false;
    bool m_paired = false;
    bool m_closeUp = false;
    QString m_emptyText;
    QSet<ItemId> m_shown;
};

} // namespace kindred
