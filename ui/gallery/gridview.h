#pragma once

#include <QListView>

namespace kindred {

/// Cells of `gridSize()` in lines of `columns()`. QListView lays out every row whenever their
/// number changes, which takes too long for a million; here a cell's place is worked out from its
/// row. It is a QListView so that screen readers take it for a list.
class GridView : public QListView {
    Q_OBJECT

public:
    GridView();

    int columns() const { return m_columns; }
    void setGrid(int columns, QSize cell);
    /// The rows from the first that is in sight to before the first that lies below.
    std::pair<int, int> rowsInSight() const;

    QRect visualRect(const QModelIndex& index) const override;
    QModelIndex indexAt(const QPoint& point) const override;
    void scrollTo(const QModelIndex& index, ScrollHint hint = EnsureVisible) override;
    void doItemsLayout() override;

protected:
    int verticalOffset() const override;
    /// Left and Right go on past the end of a line.
    QModelIndex moveCursor(CursorAction action, Qt::KeyboardModifiers modifiers) override;
    /// Selects in reading order, from the cell at one corner to that at the other.
    void setSelection(const QRect& rect, QItemSelectionModel::SelectionFlags command) override;
    QRegion visualRegionForSelection(const QItemSelection& selection) const override;
    void updateGeometries() override;
    /// Paints all again: QListView would scroll by its own layout, and leave old pixels behind.
    void scrollContentsBy(int dx, int dy) override;
    void paintEvent(QPaintEvent* event) override;
    void currentChanged(const QModelIndex& current, const QModelIndex& previous) override;
    void selectionChanged(const QItemSelection& selected,
                          const QItemSelection& deselected) override;
    void dataChanged(const QModelIndex& first, const QModelIndex& last,
                     const QList<int>& roles) override;

private:
    int count() const { return model() == nullptr ? 0 : model()->rowCount(); }
    /// It may be past the last.
    int rowNear(const QPoint& point) const;

    int m_columns = 1;
};

} // namespace kindred
