#pragma once

#include "features/embedder.h"
#include "jobs/jobrunner.h"
#include "jobs/mailbox.h"

#include <QMap>

namespace kindred {

/// The folders of an open project. It scans them and embeds their images in the background.
class Pool : public QObject {
    Q_OBJECT

public:
    struct Folder {
        QString root;
        /// Sorted absolute paths. They grow while `scan` runs.
        QStringList images{};
        JobRunner::Id scan = 0;
    };

    /// Both must outlive this and its jobs.
    Pool(JobRunner& jobs, FileHashes& hashes);

    /// Scans the folders that are new, and forgets those that are not named.
    void setRoots(const QStringList& roots);
    /// Forgets everything, and stops its jobs.
    void clear();
    void setEncoder(const EncoderChoice& encoder);

    /// Embeds whatever the cache lacks, as happens after every scan unless it is held.
    void embed();
    /// A run embeds for itself, so it holds the background work while it lasts.
    void holdEmbedding();
    void releaseEmbedding() { m_held = false; }

    const EncoderChoice& encoder() const { return m_encoder; }
    const QList<Folder>& folders() const { return m_folders; }
    QStringList roots() const;
    QStringList images() const;
    qsizetype imageCount() const;
    /// Whether the path lies in one of the folders.
    bool holds(const QString& path) const;
    bool scanning() const;
    /// Whether every readable image has features.
    bool embedded() const { return m_embedded; }

    /// The reason for each file of the pool that could not be read.
    const QMap<QString, QString>& skipped() const { return m_skipped; }
    /// For a job to report skipped files with.
    Embedder::Skipped skipReporter() const;

Q_SIGNALS:
    /// Folders came or went, or images were found.
    void changed();
    /// `embedded()` has changed, or the work towards it has started again.
    void embeddedChanged();
    void skippedChanged();
    void scanFailed(const QString& root, const QString& message);
    void problem(const QString& message);

private:
    void scan(Folder& folder);
    Folder* scannedBy(JobRunner::Id id);
    void collectSkipped();
    void setSkipped(const QMap<QString, QString>& skipped);

    JobRunner* m_jobs;
    FileHashes* m_hashes;
    QList<Folder> m_folders;
    EncoderChoice m_encoder;
    JobRunner::Id m_embedding = 0;
    bool m_held = false;
    bool m_embedded = false;
    QMap<QString, QString> m_skipped;
    std::shared_ptr<Mailbox<QMap<QString, QString>>> m_newlySkipped;
};

} // namespace kindred
