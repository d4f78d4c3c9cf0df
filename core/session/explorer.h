#pragma once

#include "pipeline/catalog.h"
#include "session/latestjob.h"
#include "session/pool.h"

#include <QDate>

namespace kindred {

/// What is known of the pool apart from any label: its catalog, its map and its dates. Each is
/// worked out in the background.
class Explorer : public QObject {
    Q_OBJECT

public:
    /// Both must outlive this and its jobs.
    Explorer(JobRunner& jobs, Pool& pool);

    /// Of what has been embedded so far. Null until its neighbors have been found.
    const std::shared_ptr<const Catalog>& catalog() const { return m_catalog; }
    /// Null unless that is the whole pool, as its files are now.
    std::shared_ptr<const Catalog> wholeCatalog() const
    {
        return m_catalog && m_catalog->pending == 0 && !m_catalog->provisional ? m_catalog
                                                                               : nullptr;
    }
    /// Starts on it, if more has been embedded.
    void wantCatalog();
    /// Makes a provisional one from a run, which is much quicker than looking at a large pool's
    /// files.
    void restoreCatalog(const Run& run, FileHashes& hashes);
    bool restoring() const { return m_restoreJob.active(); }
    /// Follows a change of `Pool::soFar`.
    void followPool();
    void forgetCatalog();
    /// Find wants more of a catalog than Drift does.
    void setTask(Task task);
    /// As `RunSettings::groupBy`. The catalog is made again if that changes.
    void setGroupBy(const QString& groupBy);
    /// Drift's run has no use for the catalog, and needs the cores and the memory.
    void setHeld(bool held);

    /// A place in the unit square for the first rows of the whole catalog: those that methods learn
    /// from. Empty until it has been wanted.
    const Matrix& map() const { return m_map; }
    void wantMap();
    bool drawingMap() const { return m_mapJob.active(); }

    /// For each image of the pool. Empty until they have been wanted.
    const ItemMap<QDate>& dates() const { return m_dates; }
    /// Reads them once for each listing of the pool, even if that is stopped.
    void wantDates();
    bool readingDates() const { return m_datesJob.active() || !m_datesWanted; }

    /// Orders the pool by likeness to these files, which may lie outside it, and emits
    /// `foundAlike`.
    Result<> findAlike(const Items& examples);

Q_SIGNALS:
    void catalogChanged();
    /// `restoreCatalog` has ended, with a catalog or without. It does not come if that was stopped.
    void restored();
    void mapChanged();
    void datesChanged();
    /// The pool, or the `kMaxLearned` images of it that are most alike, in that order.
    void foundAlike(const Items& items);
    void problem(const QString& message);

private:
    void complain(const Error& error);

    Pool* m_pool;
    std::shared_ptr<const Catalog> m_catalog;
    /// What that was made from.
    std::weak_ptr<const EmbeddedPool> m_source;
    Task m_task = Task::Find;
    QString m_groupBy = RunSettings().groupBy;
    bool m_held = false;
    Matrix m_map;
    ItemMap<QDate> m_dates;
    bool m_datesWanted = false;
    LatestJob m_catalogJob;
    LatestJob m_restoreJob;
    LatestJob m_mapJob;
    LatestJob m_datesJob;
    LatestJob m_alikeJob;
};

} // namespace kindred
