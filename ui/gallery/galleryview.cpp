#include "ui/gallery/galleryview.h"

#include "ui/charts/look.h"
#include "ui/gallery/cellpainter.h"

#include <QGuiApplication>
#include <QPainter>
#include <QResizeEvent>

#include <QScrollBar>
#include <cmath>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

constexpr int kNarrowestCell = 106;
constexpr int kNarrowestPair = 230;

int thumbnailSide()
{
    return 128 * static_cast<int>(std::ceil(qGuiApp->devicePixelRatio()));
}

} // namespace

GalleryView::GalleryView(GalleryModel& model, ThumbnailSupply& supply)
    : m_model(&model), m_thumbnails(thumbnailSide(), supply), m_closeUps(thumbnailSide(), supply),
      m_painter(new CellPainter(model, m_thumbnails, this))
{
    setObjectName("gallery");
    setAccessibleName(u"Gallery"_s);

    setSelectionMode(ExtendedSelection);

    setFrameShape(NoFrame);
    setItemDelegate(m_painter);
    GridView::setModel(&model);
    model.setRowsInUse([this] { return rowsInUse(); });
    connect(&model, &GalleryModel::modelAboutToBeReset, this, [this] {
        m_row = currentIndex().row();
        m_scroll = verticalScrollBar()->value();
        m_item = m_model->items().value(m_row);
    });
    connect(&model, &GalleryModel::modelReset, this, &GalleryView::restoreCursor);
    for (const Thumbnails* pictures : {&m_thumbnails, &m_closeUps}) {
        connect(pictures, &Thumbnails::ready, viewport(), qOverload<>(&QWidget::update));
    }
}

Items GalleryView::selectedItems() const
{
    Items items;
    for (const QItemSelectionRange& range : selectionModel()->selection()) {
        items << m_model->items().mid(range.top(), range.height());
    }
    return items;
}

bool GalleryView::hasShown(int row) const
{
    const auto [first, end] = rowsInSight();
    return (row >= first && row < end) || m_shown.contains(m_model->items()[row]);
}

void GalleryView::noteShown()
{
    const auto [first, end] = rowsInSight();
    for (const ItemId item : m_model->items().mid(first, end - first)) {
        m_shown << item;
    }
}

std::pair<int, int> GalleryView::selectedRows() const
{
    const QItemSelection ranges = selectionModel()->selection();
    if (ranges.isEmpty()) {
        return {-1, -1};
    }
    return {std::ranges::min(ranges, {}, &QItemSelectionRange::top).top(),
            std::ranges::max(ranges, {}, &QItemSelectionRange::bottom).bottom()};
}

int GalleryView::rowsInUse() const
{

    return std::max({rowsInSight().second, selectedRows().second + 1, currentIndex().row() + 2});
}

void GalleryView::restoreCursor()
{
    if (const qsizetype moved = m_model->fillsIn() ? m_model->items().indexOf(m_item) : -1;
        moved >= 0) {
        // A key must still reach the image that the inspector shows.
        goTo(static_cast<int>(moved));
        verticalScrollBar()->setValue(m_scroll);
        return;
    }
    // Images that were labeled just now may have left the view, which moves the next ones up.
    constexpr int kMaxLeft = 200;
    const int first = std::max(0, m_row - kMaxLeft);
    const qsizetype found = m_model->items().mid(first, m_row + 1 - first).indexOf(m_item);
    goTo(found < 0 ? m_row : first + static_cast<int>(found));
}

void GalleryView::goTo(int row)
{
    selectionModel()->setCurrentIndex(
        m_model->index(std::min(std::max(row, 0), m_model->rowCount() - 1)),
        QItemSelectionModel::ClearAndSelect);
}

void GalleryView::setEmptyText(const QString& text)
{
    m_emptyText = text;
    viewport()->update();
}

void GalleryView::setPaired(bool paired)
{
    m_paired = paired;
    fitCells();
}

void GalleryView::setCloseUp(bool closeUp)
{
    m_closeUp = closeUp;
    m_painter->setCloseUps(closeUp ? &m_closeUps : nullptr);
    viewport()->update();
}

void GalleryView::fitCells()
{
    const int room = std::max(kNarrowestCell, viewport()->width());
    const int columns = std::max(1, room / (m_paired ? kNarrowestPair : kNarrowestCell));
    const int width = room / columns;
    const QSize cell(width, (m_paired ? width / 2 : width) + fontMetrics().height());
    m_painter->setCell(cell, m_paired);
    setGrid(columns, cell);
}

void GalleryView::resizeEvent(QResizeEvent* event)
{
    const int before = columns();
    const int cursorTop = currentIndex().row() / before * gridSize().height() - verticalOffset();
    const bool inSight = cursorTop > -gridSize().height() && cursorTop < event->oldSize().height();
    fitCells();
    GridView::resizeEvent(event);
    // A pane that opens beside the gallery must not push the cursor out of sight.
    if (inSight && before != columns()) {
        scrollTo(currentIndex());
    }
}

void GalleryView::paintEvent(QPaintEvent* event)
{
    if (m_model->rowCount() == 0) {
        QPainter painter(viewport());
        painter.setPen(mutedColor(palette()));
        painter.drawText(viewport()->rect().marginsRemoved({24, 0, 24, 0}),
                         Qt::AlignCenter | Qt::TextWordWrap, m_emptyText);
        return;
    }
    GridView::paintEvent(event);
    noteShown();
    const auto [first, end] = rowsInSight();
    Items wanted;
    Items focused;
    QHash<ItemId, Spot> foci;
    for (int row = first; row < std::min(2 * end - first, m_model->rowCount()); ++row) {
        wanted << m_model->items()[row];
        if (m_paired) {
            wanted << m_model->factsAt(row).nearest;
        }
        if (const Spot peak = m_closeUp ? m_model->factsAt(row).peak : Spot(); peak.isValid()) {
            focused << m_model->items()[row];
            foci.insert(focused.last(), peak);
        }
    }
    wanted.removeAll(ItemId());
    m_closeUps.want(focused, foci);
    m_thumbnails.want(wanted);
    Q_EMIT showed(wanted);
}

} // namespace kindred
