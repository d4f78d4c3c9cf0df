#pragma once

#include "images/thumbnails.h"
#include "ui/gallery/gallerymodel.h"

#include <QListView>

namespace kindred {

class CellPainter;

/// A grid of thumbnails that decodes only what is on screen or about to be.
class GalleryView : public QListView {
    Q_OBJECT

public:
    GalleryView(GalleryModel& model, QThreadPool& threads);

    const GalleryModel& images() const { return *m_model; }
    /// With the near-copies that are folded into the selected cells.
    QStringList selectedPaths() const;
    /// The first and the last. Both are -1 if none is selected.
    std::pair<int, int> selectedRows() const;
    /// Makes `row`, or the nearest one, current and the only one selected.
    void goTo(int row);
    /// Shown when there is nothing else.
    void setEmptyText(const QString& text);
    /// Shows each image beside its nearest reference image.
    void setPaired(bool paired);
    Thumbnails& thumbnails() { return m_thumbnails; }

    /// Letters are commands here, not a search.
    void keyboardSearch(const QString&) override {}

protected:
    /// Left and Right go on past the end of a line.
    QModelIndex moveCursor(CursorAction action, Qt::KeyboardModifiers modifiers) override;
    void resizeEvent(QResizeEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void dataChanged(const QModelIndex& first, const QModelIndex& last,
                     const QList<int>& roles) override;

private:
    void fitCells();
    /// Down to the last that is on screen, selected or under the cursor.
    int rowsInUse() const;

    const GalleryModel* m_model;
    Thumbnails m_thumbnails;
    CellPainter* m_painter;
    int m_columns = 1;
    /// Where to put the cursor once the model has been reset.
    int m_row = 0;
    bool m_paired = false;
    QString m_emptyText;
};

} // namespace kindred
