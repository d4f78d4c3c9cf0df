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
        Reference, ///< Drift's reference.
        Positives, ///< Images labelled wanted or shifted, inside the pool or not.
        Suggested, ///< Unlabeled images, best first. In Drift, only those above the threshold.
        Round,     ///< What changed in the round being looked at.
    };

    /// Which of a round's changes to show.
    enum class Change : std::uint8_t { ToPositive, ToNegative, Flipped };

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
        /// Its nearest pick or reference image, if the run on show knows it.
        QString nearest{};
    };

    explicit GalleryModel(Workspace& workspace, QObject* parent = nullptr);

    View view() const { return m_view; }
    void setView(View view);
    /// Shows only what lies inside `folder`, or everything if it is empty.
    void setFolder(const QString& folder);
    /// Narrows Drift's suggestions to one group, or to none for -1.
    void setGroup(qsizetype group);
    qsizetype group() const { return m_group; }
    Change change() const { return m_change; }
    void setChange(Change change);

    /// What a view would show now.
    QStringList pathsOf(View view) const;
    /// Indices of the shown run's images, in any folder.
    QList<qsizetype> changedIn(qsizetype round, Change change) const;

    const QStringList& paths() const { return m_paths; }
    Item item(int row) const;

    int rowCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;

Q_SIGNALS:
    void changeChosen();

private:
    QStringList suggestions() const;
    void reload();
    void redraw();
    bool inPool(const QString& path) const;

    Workspace* m_workspace;
    View m_view = View::All;
    Change m_change = Change::ToPositive;
    qsizetype m_group = -1;
    QString m_folder;
    QStringList m_paths;
};

} // namespace kindred
