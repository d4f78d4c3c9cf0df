#pragma once

#include "project/project.h"
#include "report/outputs.h"
#include "session/explorer.h"
#include "session/folderwatch.h"
#include "session/labelbackup.h"
#include "session/pool.h"
#include "session/thumbnails.h"

namespace kindred {

/// The open project's file, and all that its concepts and references share: the folders, their
/// features and thumbnails, and the worker threads. It lives on the GUI thread.
class ProjectSession : public QObject {
    Q_OBJECT

public:
    ProjectSession();

    /// Forgets the last project, and scans this one's folders.
    Result<> adopt(const Project& project);
    /// The same project is now in another file.
    void follow(const Project& project);
    bool isOpen() const { return m_file.has_value(); }
    /// Only while one is open.
    Project& file() { return *m_file; }
    const Project& file() const { return *m_file; }
    /// Empty while none is open.
    QString path() const { return m_file ? m_file->path() : QString(); }
    bool isUntitled() const;
    /// Whether another process has written to it since this was last asked.
    bool wasWrittenByOthers();

    Result<> addFolder(const QString& folder);
    Result<> removeFolder(const QString& root);
    /// Makes the pool's folders those that the file names.
    Result<> syncPool();
    void rescan();

    /// As `checkTargets`, for the project's files and folders.
    Result<> checkExport(const ExportRequest& request) const;
    /// Notes that labels came from this list, so that no export replaces it.
    Result<> rememberList(const QString& list);

    FileHashes& hashes() { return m_hashes; }
    JobRunner& jobs() { return m_jobs; }
    ThumbnailSupply& thumbnails() { return m_thumbnails; }
    Pool& pool() { return m_pool; }
    Explorer& explorer() { return m_explorer; }
    FolderWatch& watch() { return m_watch; }
    LabelBackup& backup() { return m_backup; }

Q_SIGNALS:
    /// Files may hold other pictures than before.
    void filesChanged();
    /// One of the pool's folders has gone, or has no images any more.
    void folderMissing(const QString& root, const QString& message);
    /// Something went wrong in the background.
    void problem(const QString& message);

private:
    void onScanFailed(const QString& root, const QString& message);

    FileHashes m_hashes;
    JobRunner m_jobs;
    ThumbnailSupply m_thumbnails{m_jobs.smallPool()};
    Pool m_pool{m_jobs, m_hashes};
    FolderWatch m_watch{m_jobs, m_pool, m_hashes};
    Explorer m_explorer{m_jobs, m_pool};
    LabelBackup m_backup{m_jobs};
    std::optional<Project> m_file;
    std::optional<qint64> m_othersVersion;
    /// Folders that were added and have yet to show images. One that proves empty is taken out
    /// again, while an older one that is missing stays: its disk may be unplugged.
    QStringList m_newFolders;
};

} // namespace kindred
