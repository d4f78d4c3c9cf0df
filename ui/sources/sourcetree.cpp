#include "ui/sources/sourcetree.h"

#include "base/words.h"
#include "ui/charts/look.h"

#include <QHeaderView>
#include <QKeyEvent>

#include <ranges>

namespace kindred {
namespace {

enum Column : std::uint8_t { Name, Count, Reference, Truth };

QString folderInRow(const QTreeWidgetItem* item)
{
    return item == nullptr ? QString() : item->data(Name, Qt::UserRole).toString();
}

void addToCount(QTreeWidgetItem* item, qsizetype more)
{
    const qint64 count = item->data(Count, Qt::UserRole).toLongLong() + more;
    item->setData(Count, Qt::UserRole, count);
    item->setText(Count, countText(count));
    item->setTextAlignment(Count, Qt::AlignRight | Qt::AlignVCenter);
}

} // namespace

SourceTree::SourceTree(TaskSession& session, Banner& banner)
    : m_session(&session), m_banner(&banner)
{
    setObjectName("sources");
    setAccessibleName(tr("Folders"));
    setHeaderLabels({tr("Folder"), tr("Images"), tr("Trusted"), tr("Known")});
    headerItem()->setToolTip(Reference, plainTip(tr("Tick the folders that you trust. All other "
                                                    "images are compared with this reference.")));
    headerItem()->setToolTip(
        Truth, plainTip(tr("If your folders are classes, tick those that are wanted, or shifted, "
                           "to measure a run. This ground truth is never trained on.")));
    header()->setStretchLastSection(false);
    header()->setSectionsMovable(false);
    header()->setSectionResizeMode(QHeaderView::ResizeToContents);
    header()->setSectionResizeMode(Name, QHeaderView::Stretch);
    setUniformRowHeights(true);
    setIndentation(12);
    setTextElideMode(Qt::ElideMiddle);
    setFrameShape(NoFrame);

    connect(&session.project().pool(), &Pool::relisted, this, &SourceTree::forgetCounts);
    connect(&session.project().pool(), &Pool::changed, this, &SourceTree::rebuild);
    connect(&session, &TaskSession::truthChanged, this, &SourceTree::showTicks);
    connect(&session, &TaskSession::labelsChanged, this, [this] {
        if (m_ticked != m_session->book().referenceFolders()) {
            showTicks();
        }
    });
    connect(this, &QTreeWidget::itemChanged, this, &SourceTree::onTicked);
    connect(this, &QTreeWidget::itemSelectionChanged, this, [this] {
        const QString folder = selectedFolder();
        // The only root is everything, and picks from outside it should show too.
        Q_EMIT folderChosen(m_roots == QStringList{folder} ? QString() : folder);
    });
}

QString SourceTree::currentRoot() const
{
    const QTreeWidgetItem* item = currentItem();
    while (item != nullptr && item->parent() != nullptr) {
        item = item->parent();
    }
    return m_roots.size() == 1 ? m_roots.first() : folderInRow(item);
}

QString SourceTree::selectedFolder() const
{
    return folderInRow(selectedItems().value(0));
}

QItemSelectionModel::SelectionFlags SourceTree::selectionCommand(const QModelIndex& index,
                                                                 const QEvent* event) const
{
    return index.column() >= Reference ? QItemSelectionModel::NoUpdate
                                       : QTreeWidget::selectionCommand(index, event);
}

void SourceTree::keyPressEvent(QKeyEvent* event)
{
    const Column column = isColumnHidden(Reference) ? Truth : Reference;
    QTreeWidgetItem* item = currentItem();
    if (event->key() == Qt::Key_Space && !folderInRow(item).isEmpty() && !isColumnHidden(column)) {
        item->setCheckState(column,
                            item->checkState(column) == Qt::Checked ? Qt::Unchecked : Qt::Checked);
    } else {
        QTreeWidget::keyPressEvent(event);
    }
}

void SourceTree::forgetCounts()
{
    const QSignalBlocker quiet(this);
    m_counted.clear();
    for (QTreeWidgetItem* item : std::as_const(m_items)) {
        item->setData(Count, Qt::UserRole, 0);
    }
}

void SourceTree::dropEmpty()
{
    QStringList empty;
    for (const auto& [folder, item] : m_items.asKeyValueRange()) {
        if (item->parent() != nullptr && item->data(Count, Qt::UserRole).toLongLong() == 0) {
            empty << folder;
        }
    }
    // A row takes those below it along, so they go first.
    std::ranges::sort(empty, std::greater());
    for (const QString& folder : std::as_const(empty)) {
        delete m_items.take(folder);
    }
}

void SourceTree::rebuild()
{
    const bool recounting = m_counted.isEmpty();
    const Pool& pool = m_session->project().pool();
    QSignalBlocker quiet(this);
    const bool fresh = std::exchange(m_roots, pool.roots()) != pool.roots();
    if (fresh) {
        clear();
        m_items.clear();
        m_counted.clear();
        if (m_roots.size() > 1) {
            m_items[{}] = new QTreeWidgetItem(this, {tr("All folders")});
        }
    }
    for (const Pool::Folder& source : pool.folders()) {
        QMap<QString, qsizetype> added{{source.root, 0}};
        const auto together = [](ItemId a, ItemId b) { return a.folder() == b.folder(); };
        const auto found =
            std::span(source.images)
                .subspan(std::min(source.images.size(),
                                  std::exchange(m_counted[source.root], source.images.size())));
        for (const auto images : found | std::views::chunk_by(together)) {
            added[images.front().folder().toString()] += std::ssize(images);
        }
        for (const auto& [folder, count] : added.asKeyValueRange()) {
            for (auto* item = itemFor(folder, source.root); item != nullptr;
                 item = item->parent()) {
                addToCount(item, count);
            }
            if (auto* all = m_items.value({})) {
                addToCount(all, count);
            }
        }
        if (source.missing) {
            m_items[source.root]->setText(Count, tr("missing"));
        }
    }
    quiet.unblock();
    if (recounting) {
        dropEmpty();
    }
    if (fresh) {
        Q_EMIT folderChosen({});
    }
}

QTreeWidgetItem* SourceTree::itemFor(const QString& folder, const QString& root)
{
    if (auto* known = m_items.value(folder)) {
        return known;
    }
    auto* item = new QTreeWidgetItem;
    if (folder == root) {
        addTopLevelItem(item);
    } else {
        QTreeWidgetItem* parent = itemFor(folderOf(folder).toString(), root);
        const auto rows = std::views::iota(0, parent->childCount());
        const auto keyAt = [parent](int row) { return naturalKey(parent->child(row)->text(Name)); };
        parent->insertChild(static_cast<int>(std::ranges::upper_bound(
                                                 rows, naturalKey(fileNameOf(folder)), {}, keyAt) -
                                             rows.begin()),
                            item);
    }
    item->setText(Name, fileNameOf(folder).toString());
    item->setData(Name, Qt::UserRole, folder);
    item->setToolTip(Name, plainTip(folder));
    showTicksOf(item);
    item->setExpanded(folder == root);
    m_items.insert(folder, item);
    return item;
}

void SourceTree::showTicksOf(QTreeWidgetItem* item) const
{
    const auto tick = [item](Column column, const QStringList& folders) {
        item->setCheckState(column,
                            folders.contains(folderInRow(item)) ? Qt::Checked : Qt::Unchecked);
    };
    if (!folderInRow(item).isEmpty()) {
        tick(Reference, m_session->book().referenceFolders());
        tick(Truth, m_session->truthSource().folders);
    }
}

void SourceTree::showTicks()
{
    const QSignalBlocker quiet(this);
    m_ticked = m_session->book().referenceFolders();
    setColumnHidden(Reference, m_session->task() != Task::Drift);
    setColumnHidden(Truth, m_session->sorts());
    for (QTreeWidgetItem* item : std::as_const(m_items)) {
        showTicksOf(item);
    }
}

void SourceTree::onTicked(const QTreeWidgetItem* item, int column)
{
    const bool ticked = item->checkState(column) == Qt::Checked;
    QStringList truth = m_session->truthSource().folders;
    truth.removeAll(folderInRow(item));
    if (ticked) {
        truth << folderInRow(item);
    }
    if (!m_banner->check(column == Truth
                             ? m_session->setTruth({.folders = truth})
                             : m_session->book().setReferenceFolder(folderInRow(item), ticked))) {
        showTicks();
    }
}

} // namespace kindred
