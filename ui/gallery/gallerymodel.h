#pragma once

#include "workflows/workspace.h"

#include <QAbstractListModel>

namespace kindred {

/// One view of the workspace's images. It holds only their paths.
class GalleryModel : public QAbstractListModel {
    Q_OBJECT

public:
    enum class View : std::uint8_t {
        All,       ///< The pool in path order.
        Positives, ///< The picks, inside the pool or not.
        Suggested, ///< Unlabeled images, best first.
    };

    /// What is known about one image.
    struct Item {
        QString path;
        Label label = Label::None;
        /// From 0, or -1 if the run on show did not score it.
        qsizetype rank = -1;
        double score = 0;
        bool aboveThreshold = false;
        bool inPool = true;
        QString problem{};
    };

    explicit GalleryModel(Workspace& workspace, QObject* parent = nullptr);

    View view() const { return m_view; }
    void setView(View view);
    /// Shows only what lies inside `folder`, or everything if it is empty.
    void setFolder(const QString& folder);
    /// What a view would show now.
    QStringList pathsOf(View view) const;

    const QStringList& paths() const { return m_paths; }
    Item item(int row) const;

    int rowCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;

private:
    void reload();
    void redraw();
    bool inPool(const QString& path) const;

    Workspace* m_workspace;
    View m_view = View::All;
    QString m_folder;
    QStringList m_paths;
};

} // namespace kindred
