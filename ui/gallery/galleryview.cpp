#include "ui/gallery/galleryview.h"

#include "ui/gallery/cellpainter.h"
#include "ui/widgets/look.h"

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
constexpr int kThumbnailSide = 128;

} // namespace

GalleryView::GalleryView(GalleryModel& model, QThreadPool& threads)
    : m_model(&model),
      m_thumbnails(kThumbnailSide * static_cast<int>(std::ceil(qGuiApp->devicePixelRatio())),
                   threads),
      m_painter(new CellPainter(model, m_thumbnails, this))
{
    setObjectName("gallery");
    setAccessibleName(u"Gallery"_s);
    setFlow(LeftToRight);
    setWrapping(true);
    setResizeMode(Adjust);
    setUniformItemSizes(true);
    setSelectionMode(ExtendedSelection);
    setVerticalScrollMode(ScrollPerPixel);
    setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOn);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setFrameShape(NoFrame);
    setItemDelegate(m_painter);
    QListView::setModel(&model);
    model.setRowsInUse([this] { return rowsInUse(); });
    connect(&model, &GalleryModel::modelAboutToBeReset, this,
            [this] { m_row = currentIndex().row(); });
    connect(&model, &GalleryModel::modelReset, this, [this] { goTo(m_row); });
    connect(&m_thumbnails, &Thumbnails::ready, viewport(), qOverload<>(&QWidget::update));
}

QStringList GalleryView::selectedPaths() const
{
    QStringList paths;
    for (const QItemSelectionRange& range : selectionModel()->selection()) {
        paths << m_model->cells().imagesIn(range.top(), range.height());
    }
    return paths;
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
    const int lines =
        (verticalOffset() + viewport()->height() - 1) / std::max(1, gridSize().height()) + 1;
    return std::max({lines * m_columns, selectedRows().second + 1, currentIndex().row() + 2});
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

void GalleryView::fitCells()
{
    // QListView wraps a cell that would touch the far edge.
    const int room = viewport()->width() - 2;
    m_columns = std::max(1, room / (m_paired ? kNarrowestPair : kNarrowestCell));
    const int width = room / m_columns;
    const QSize cell(width, (m_paired ? width / 2 : width) + fontMetrics().height());
    m_painter->setCell(cell, m_paired);
    setGridSize(cell);
    verticalScrollBar()->setSingleStep(cell.height() / 3);
}

QModelIndex GalleryView::moveCursor(CursorAction action, Qt::KeyboardModifiers modifiers)
{
    if (action != MoveLeft && action != MoveRight) {
        return QListView::moveCursor(action, modifiers);
    }
    const QModelIndex next = m_model->index(currentIndex().row() + (action == MoveLeft ? -1 : 1));
    return next.isValid() ? next : currentIndex();
}

void GalleryView::resizeEvent(QResizeEvent* event)
{
    const int columns = m_columns;
    const int cursorTop = currentIndex().row() / columns * gridSize().height() - verticalOffset();
    const bool inSight = cursorTop > -gridSize().height() && cursorTop < event->oldSize().height();
    fitCells();
    QListView::resizeEvent(event);
    // A pane that opens beside the gallery must not push the cursor out of sight.
    if (inSight && columns != m_columns) {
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
    QListView::paintEvent(event);
    const qsizetype cellHeight = std::max(1, gridSize().height());
    const qsizetype first = verticalOffset() / cellHeight * m_columns;
    const qsizetype page = (viewport()->height() / cellHeight + 2) * m_columns;
    QStringList wanted;
    for (qsizetype row = first; row < std::min(first + 2 * page, m_model->paths().size()); ++row) {
        wanted << m_model->paths()[row];
        if (m_paired) {
            wanted << m_model->item(static_cast<int>(row)).nearest;
        }
    }
    wanted.removeAll(QString());
    m_thumbnails.want(wanted);
}

void GalleryView::dataChanged(const QModelIndex&, const QModelIndex&, const QList<int>&)
{
    // Cells never change size, and QListView would visit every row of the range.
    viewport()->update();
}

} // namespace kindred
