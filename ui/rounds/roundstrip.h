#pragma once

#include "ui/gallery/galleryview.h"

#include <QTableView>

class QStandardItemModel;

namespace kindred {

/// One row of thumbnails for each round of the shown run: an even sample of the changes that the
/// gallery's model is set to, surest first. Choosing one makes it the gallery's current image.
class RoundStrip : public QTableView {
    Q_OBJECT

public:
    RoundStrip(TaskSession& session, const GalleryModel& model, GalleryView& gallery);

    /// Letters are commands here, not a search.
    void keyboardSearch(const QString&) override {}

protected:
    void showEvent(QShowEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    void refill();
    void followRound();
    void choose(const QModelIndex& index);

    TaskSession* m_session;
    const GalleryModel* m_model;
    GalleryView* m_gallery;
    QStandardItemModel* m_cells;
};

} // namespace kindred
