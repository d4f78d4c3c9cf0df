#pragma once

#include "jobs/latestjob.h"
#include "workflows/catalog.h"
#include "workflows/pool.h"

#include <QDate>

namespace kindred {

/// What is known of the pool apart from any label: its catalog, its map and its dates. Each is
/// worked out in the background.
class Explorer : public QObject {
    Q_OBJECT

public:
    /// All must outlive this and its jobs.
    Explorer(JobRunner& jobs, FileHashes& hashes, Pool& pool);

    /// Null until the pool has been embedded and its neighbours found.
    const std::shared_ptr<const Catalog>& catalog() const { return m_catalog; }
    /// Starts on it, if the pool is embedded. That happens by itself unless it was stopped.
    void wantCatalog();

    /// A place in the unit square for each row of the catalog. Empty until it has been wanted.
    const Matrix& map() const { return m_map; }
    void wantMap();
    bool drawingMap() const { return m_mapJob.active(); }

    /// For each image of the pool. Empty until they have been wanted.
    const QHash<QString, QDate>& dates() const { return m_dates; }
    void wantDates();

    /// Orders the pool by likeness to these files, which may lie outside it, and emits
    /// `foundAlike`.
    Result<> findAlike(const QStringList& examples);

Q_SIGNALS:
    void catalogChanged();
    void mapChanged();
    void datesChanged();
    /// The pool, most alike first.
    void foundAlike(const QStringList& paths);
    void problem(const QString& message);

private:
    void forgetCatalog();
    void complain(const Error& error);

    FileHashes* m_hashes;
    Pool* m_pool;
    std::shared_ptr<const Catalog> m_catalog;
    Matrix m_map;
    QHash<QString, QDate> m_dates;
    LatestJob m_catalogJob;
    LatestJob m_mapJob;
    LatestJob m_datesJob;
    LatestJob m_alikeJob;
};

} // namespace kindred
