#pragma once

#include "session/tasksession.h"
#include "ui/widgets/banner.h"

#include <QTreeWidget>

namespace kindred {

/// The pool's folders with their counts. Choosing one filters the gallery; ticking one makes it
/// Drift's reference, or the truth that runs are measured against.
class SourceTree : public QTreeWidget {
    Q_OBJECT

public:
    SourceTree(TaskSession& session, Banner& banner);

    /// The pool folder that holds the current row, or the only one. Else empty.
    QString currentRoot() const;
    /// Empty if none is selected.
    QString selectedFolder() const;
    QSize sizeHint() const override { return {250, 420}; }

    /// Letters are commands here, not a search.
    void keyboardSearch(const QString&) override {}

Q_SIGNALS:
    /// Empty for all folders.
    void folderChosen(const QString& folder);

protected:
    /// Space ticks the folder as trusted in Drift, and as a known answer in Find.
    void keyPressEvent(QKeyEvent* event) override;
    /// A click on a tick box leaves the gallery's filter alone.
    QItemSelectionModel::SelectionFlags selectionCommand(const QModelIndex& index,
                                                         const QEvent* event) const override;

private:
    void rebuild();
    /// Makes the next `rebuild` count every image again.
    void forgetCounts();
    void dropEmpty();
    QTreeWidgetItem* itemFor(const QString& folder, const QString& root);
    void showTicks();
    void showTicksOf(QTreeWidgetItem* item) const;
    void onTicked(const QTreeWidgetItem* item, int column);

    TaskSession* m_session;
    Banner* m_banner;
    QHash<QString, QTreeWidgetItem*> m_items;
    QStringList m_roots;
    /// The reference folders, as last shown.
    QStringList m_ticked;
    /// How many of each root's images the rows count so far.
    QHash<QString, qsizetype> m_counted;
};

} // namespace kindred
