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

    QStringList selectedPaths() const;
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
    void resizeEvent(QResizeEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void dataChanged(const QModelIndex& first, const QModelIndex& last,
                     const QList<int>& roles) override;

private:
    void fitCells();

    const GalleryModel* m_model;
    Thumbnails m_thumbnails;
    CellPainter* m_painter;
    int m_columns = 1;
    bool m_paired = false;
    QString m_emptyText;
};

} // namespace kindred
