#pragma once

#include "session/tasksession.h"
#include "ui/gallery/gallerymodel.h"

#include <QTimer>
#include <QWidget>

class QCheckBox;
class QTreeWidget;

namespace kindred {

class Banner;

/// Sort's classes with their counts, the pairs that are confused, and the clusters that have no
/// name. Choosing a row shows its images.
class ClassPanel : public QWidget {
    Q_OBJECT

public:
    ClassPanel(TaskSession& session, Banner& banner);

    QSize sizeHint() const override { return {300, 520}; }

Q_SIGNALS:
    /// A person has put a class in focus.
    void classChosen();
    void listChosen(const GalleryModel::List& list);

private:
    /// What takes a pass over the pool.
    struct Tally {
        QMap<QString, qint64> counts;
        QMap<QString, Interval> ranges;
        QList<GalleryModel::List> confused;
        QList<GalleryModel::List> clusters;
    };

    static Tally tallyOf(const Run& run, const SortLabels& labels);
    void recount();
    void showClasses();
    void showLists();
    void showClusterPictures();
    void chooseClass(int row);

    TaskSession* m_session;
    Banner* m_banner;
    QTreeWidget* m_classes;
    QTreeWidget* m_confused;
    QTreeWidget* m_clusters;
    QCheckBox* m_overlap;
    Thumbnails m_pictures;
    LatestJob m_job;
    QTimer m_pause;
    Tally m_tally;
};

} // namespace kindred
