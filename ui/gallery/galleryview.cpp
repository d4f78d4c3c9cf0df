#include "ui/gallery/galleryview.h"

#include "ui/charts/look.h"
#include "ui/gallery/cellpainter.h"
#include "ui/widgets/theme.h"

#include <QGuiApplication>
#include <QPainter>
#include <QResizeEvent>

#include <QScrollBar>
#include <QSettings>
#include <bit>
#include <cmath>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

constexpr auto kCellSideKey = "gallery/cellSide"_L1;
constexpr int kUsualCellSide = 148;

/// A power of two, so that resizing seldom decodes the pictures again.
int thumbnailSideFor(int pixels)
{
    const auto needed = static_cast<unsigned>(0.9 * pixels * qGuiApp->devicePixelRatio());
    return static_cast<int>(std::clamp(std::bit_ceil(needed), 128U, 1024U));
}

} // namespace

GalleryView::GalleryView(GalleryModel& model, ThumbnailSupply& supply)
    : m_model(&model), m_thumbnails(thumbnailSideFor(0), supply),
      m_closeUps(thumbnailSideFor(0), supply),
      m_painter(new CellPainter(model, m_thumbnails, this)),
      m_cellSide(std::clamp(QSettings().value(kCellSideKey, kUsualCellSide).toInt(), kMinCellSide,
                            kMaxCellSide))
{
    setObjectName("gallery");
    setAccessibleName(tr("Gallery"));

    setSelectionMode(ExtendedSelection);

    setFrameShape(NoFrame);
    setOnGround(*this);
    setItemDelegate(m_painter);
    connect(&m_thumbnails, &Thumbnails::ready, this, &GalleryView::settleShape);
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
    const int across = m_paired ? 2 : 1;
    const int room = std::max(kMinCellSide, viewport()->width());
    const int columns = std::max(1, qRound(room / (across * m_cellSide * std::sqrt(m_shape))));
    const int width = room / columns;
    const QSize cell(width, qRound(width / (across * m_shape)));
    for (Thumbnails* pictures : {&m_thumbnails, &m_closeUps}) {
        pictures->setLongest(thumbnailSideFor(std::max(width / across, cell.height())));
    }
    m_painter->setCell(cell, m_paired);
    setGrid(columns, cell);
}

void GalleryView::settleShape()
{
    constexpr qsizetype kSample = 7;
    if (m_shapeSettled) {
        return;
    }
    QList<double> shapes;
    for (const ItemId item : m_model->items().mid(
             rowsInSight().first,
             std::min<qsizetype>(kSample, rowsInSight().second - rowsInSight().first))) {
        const Thumbnails::Picture* picture = m_thumbnails.find(item);
        if (picture == nullptr) {
            return;
        }
        if (!picture->image.isNull()) {
            shapes << static_cast<double>(picture->image.width()) / picture->image.height();
        }
    }
    if (!shapes.isEmpty()) {
        std::ranges::sort(shapes);
        m_shape = std::clamp(shapes[shapes.size() / 2], 1.0 / 3, 4.0);
        m_shapeSettled = true;
        fitCells();
    }
}

void GalleryView::setCellSide(int side)
{
    side = std::clamp(side, kMinCellSide, kMaxCellSide);
    if (std::exchange(m_cellSide, side) == side) {
        return;
    }
    const bool cursorInSight = viewport()->rect().intersects(visualRect(currentIndex()));
    const QModelIndex top = m_model->index(rowsInSight().first);
    fitCells();
    cursorInSight ? scrollTo(currentIndex()) : scrollTo(top, PositionAtTop);
    QSettings().setValue(kCellSideKey, side);
    Q_EMIT cellSideChanged(side);
}

void GalleryView::enlarge(double notches)
{
    constexpr double kGrowth = 1.2;
    setCellSide(qRound(m_cellSide * std::pow(kGrowth, notches)));
}

void GalleryView::wheelEvent(QWheelEvent* event)
{
    if (event->modifiers().testFlag(Qt::ControlModifier)) {
        enlarge(event->angleDelta().y() / double{QWheelEvent::DefaultDeltasPerStep});
    } else {
        GridView::wheelEvent(event);
    }
    Q_EMIT browsed();
}

void GalleryView::keyPressEvent(QKeyEvent* event)
{
    const QModelIndex before = currentIndex();
    GridView::keyPressEvent(event);
    if (currentIndex() != before) {
        Q_EMIT browsed();
    }
}

void GalleryView::mouseReleaseEvent(QMouseEvent* event)
{
    GridView::mouseReleaseEvent(event);
    Q_EMIT browsed();
}

void GalleryView::paintEmptyState()
{
    constexpr int kIconSide = 56;
    QPainter painter(viewport());
    const QRect area = viewport()->rect();
    const int top = area.center().y() - kIconSide;
    painter.setOpacity(0.45);
    lineIcon(u"pictures"_s, kTextOnGround)
        .paint(&painter, area.center().x() - kIconSide / 2, top, kIconSide, kIconSide);
    painter.setOpacity(1);
    painter.setPen(kTextOnGround);
    painter.setFont(scaledFont(font(), 1.15));
    painter.drawText(area.adjusted(area.width() / 5, top + kIconSide + 10, -area.width() / 5, 0),
                     Qt::AlignHCenter | Qt::TextWordWrap, m_emptyText);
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
        paintEmptyState();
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
