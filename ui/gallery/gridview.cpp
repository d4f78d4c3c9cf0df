#include "ui/gallery/gridview.h"

#include <QAccessible>
#include <QPaintEvent>
#include <QPainter>
#include <QScrollBar>

// NOLINTBEGIN(bugprone-parent-virtual-call): QListView's own versions need its layout.
namespace kindred {

GridView::GridView()
{
    setFlow(LeftToRight);
    setWrapping(true);
    setGridSize({1, 1});
    setVerticalScrollMode(ScrollPerPixel);
    setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOn);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
}

void GridView::setGrid(int columns, QSize cell)
{
    if (std::exchange(m_columns, columns) != columns || cell != gridSize()) {
        setGridSize(cell);
        doItemsLayout();
    }
}

std::pair<int, int> GridView::rowsInSight() const
{
    const int height = gridSize().height();
    const int lines = (verticalOffset() + viewport()->height() - 1) / height + 1;
    return {verticalOffset() / height * m_columns, lines * m_columns};
}

QRect GridView::visualRect(const QModelIndex& index) const
{
    const QSize cell = gridSize();
    return index.isValid() ? QRect({index.row() % m_columns * cell.width(),
                                    index.row() / m_columns * cell.height() - verticalOffset()},
                                   cell)
                           : QRect();
}

int GridView::rowNear(const QPoint& point) const
{
    return std::max(0, point.y() + verticalOffset()) / gridSize().height() * m_columns +
           std::clamp(point.x() / gridSize().width(), 0, m_columns - 1);
}

QModelIndex GridView::indexAt(const QPoint& point) const
{
    const QModelIndex near = count() == 0 ? QModelIndex() : model()->index(rowNear(point), 0);
    return visualRect(near).contains(point) ? near : QModelIndex();
}

void GridView::scrollTo(const QModelIndex& index, ScrollHint hint)
{
    if (!index.isValid()) {
        return;
    }
    executeDelayedItemsLayout();
    const QRect cell = visualRect(index);
    const int toBottom = cell.bottom() + 1 - viewport()->height();
    // In the order of the hints.
    const std::array moves{std::min(cell.top(), std::max(0, toBottom)), cell.top(), toBottom,
                           (cell.top() + toBottom) / 2};
    verticalScrollBar()->setValue(verticalOffset() + moves.at(hint));
}

void GridView::doItemsLayout()
{
    QAbstractItemView::doItemsLayout();
}

int GridView::verticalOffset() const
{
    return verticalScrollBar()->value();
}

QModelIndex GridView::moveCursor(CursorAction action, Qt::KeyboardModifiers)
{
    const int row = currentIndex().row();
    const int last = count() - 1;
    const int page = std::max(1, viewport()->height() / gridSize().height());
    const auto byLines = [&](int lines) {
        const int line = std::clamp(row / m_columns + lines, 0, last / m_columns);
        return line * m_columns + row % m_columns;
    };
    const auto target = [&] {
        switch (action) {
        case MoveLeft:
        case MovePrevious:
            return row - 1;
        case MoveRight:
        case MoveNext:
            return row + 1;
        case MoveUp:
        case MoveDown:
            return byLines(action == MoveUp ? -1 : 1);
        case MovePageUp:
        case MovePageDown:
            return byLines(action == MovePageUp ? -page : page);
        default:
            return action == MoveHome ? 0 : last;
        }
    };
    return last < 0 ? QModelIndex()
                    : model()->index(row < 0 ? 0 : std::clamp(target(), 0, last), 0);
}

void GridView::setSelection(const QRect& rect, QItemSelectionModel::SelectionFlags command)
{
    const auto [first, last] = std::minmax({rowNear(rect.topLeft()), rowNear(rect.bottomRight())});
    selectionModel()->select(first < count()
                                 ? QItemSelection(model()->index(first, 0),
                                                  model()->index(std::min(last, count() - 1), 0))
                                 : QItemSelection(),
                             command);
}

QRegion GridView::visualRegionForSelection(const QItemSelection& selection) const
{
    return selection.isEmpty() ? QRect() : viewport()->rect();
}

void GridView::updateGeometries()
{
    const int height = gridSize().height();
    const int lines = (count() + m_columns - 1) / m_columns;
    verticalScrollBar()->setSingleStep(height / 3);
    verticalScrollBar()->setPageStep(viewport()->height());
    verticalScrollBar()->setRange(0, std::max(0, lines * height - viewport()->height()));
    QAbstractItemView::updateGeometries();
}

void GridView::scrollContentsBy(int, int)
{
    viewport()->update();
}

void GridView::paintEvent(QPaintEvent* event)
{
    QPainter painter(viewport());
    QStyleOptionViewItem option;
    initViewItemOption(&option);
    const auto [first, end] = rowsInSight();
    for (int row = first; row < std::min(end, count()); ++row) {
        const QModelIndex index = model()->index(row, 0);
        option.rect = visualRect(index);
        option.state.setFlag(QStyle::State_Selected, selectionModel()->isSelected(index));
        option.state.setFlag(QStyle::State_HasFocus, hasFocus() && index == currentIndex());
        if (event->region().intersects(option.rect)) {
            itemDelegate()->paint(&painter, option, index);
        }
    }
}

void GridView::currentChanged(const QModelIndex& current, const QModelIndex& previous)
{
    QAbstractItemView::currentChanged(current, previous);
    if (QAccessible::isActive() && current.isValid() && hasFocus()) {
        QAccessibleEvent focus(this, QAccessible::Focus);
        focus.setChild(current.row());
        QAccessible::updateAccessibility(&focus);
    }
}

void GridView::selectionChanged(const QItemSelection& selected, const QItemSelection& deselected)
{
    QAbstractItemView::selectionChanged(selected, deselected);
}

void GridView::dataChanged(const QModelIndex&, const QModelIndex&, const QList<int>&)
{
    // Cells never change size, and the base class would visit every row of the range.
    viewport()->update();
}

} // namespace kindred
// NOLINTEND(bugprone-parent-virtual-call)
