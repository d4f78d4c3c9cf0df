#pragma once

#include "report/findings.h"

namespace kindred {

/// Paths as a report or a model card gives them. Its reader has no need of the analyst's home
/// folder or the mount points of their disks.
class SharedPaths {
public:
    explicit SharedPaths(const Findings& findings);

    /// The folder that holds all of the run's images.
    const QString& pool() const { return m_pool; }
    /// Whether `path` lies in the folder that holds the pool.
    bool isNearPool(const QString& path) const;
    /// Relative to that folder, or for anything elsewhere its name alone.
    QString of(const QString& path) const;
    /// `text` with every path in it so.
    QString within(QString text) const;

private:
    QString m_pool;
    QString m_base;
    /// The folders of the run's other files, longest first.
    QStringList m_otherFolders;
};

} // namespace kindred
