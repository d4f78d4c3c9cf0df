#pragma once

#include "base/mailbox.h"
#include "dataset/changes.h"
#include "dataset/rangesurvey.h"
#include "pipeline/embed.h"
#include "session/jobrunner.h"

#include <QMap>

namespace kindred {

/// The folders of an open project. It scans them in the background, and embeds their images when
/// told.
class Pool : public QObject {
    Q_OBJECT

public:
    struct Folder {
        QString root;
        /// In the order of their paths. They grow while `scan` runs.
        Items images{};
        JobRunner::Id scan = 0;
        PassedOver passedOver{};
        /// Whether it has gone, or has no images any more.
        bool missing = false;
        /// Whether its scan has run to the end.
        bool whole = false;
        std::chrono::system_clock::time_point scanned = std::chrono::system_clock::now();
    };

    /// Both must outlive this and its jobs.
    Pool(JobRunner& jobs, FileHashes& hashes);

    /// Scans the folders that are new, and forgets those that are not named.
    void setRoots(const QStringList& roots);
    /// Forgets everything, and stops its jobs.
    void clear();
    void setEncoder(const EncoderChoice& encoder);
    /// Reads imported features again if their files have changed.
    void followFeatureFiles();
    /// Takes what a later look has found, in the order of `folders()`.
    void update(const QList<FolderState>& states);

    /// Embeds what is left, unless a scan is under way.
    void resume();
    /// What is done is kept.
    void pause();
    /// These go first, in place of those named before: what has a label, is on screen, or is likely
    /// to be wanted.
    void preferVisible(const Items& items);
    void preferLabeled(const Items& items);
    void preferLikely(const Items& items);

    const EncoderChoice& encoder() const { return m_encoder; }
    const QList<Folder>& folders() const { return m_folders; }
    QStringList roots() const;
    const Items& images() const;
    qsizetype imageCount() const;
    /// Whether the item lies in one of the folders.
    bool holds(ItemId item) const;
    bool scanning() const;
    /// Whether every readable image has features.
    bool embedded() const { return m_embedded; }
    bool embedding() const { return m_embedding != 0; }
    /// What has been embedded, which is brought up to date every so often. It may be null.
    const std::shared_ptr<const EmbeddedPool>& soFar() const { return m_soFar; }

    /// The reason for each file of the pool that could not be read.
    const QMap<QString, QString>& skipped() const { return m_skipped; }
    PassedOver passedOver() const;
    /// For a job to report skipped files with.
    SkipReporter skipReporter() const;

Q_SIGNALS:
    /// Folders came or went, or images were found.
    void changed();
    /// Comes before `changed` where images have also gone or changed.
    void relisted();
    /// A scan has ended, or what was embedded no longer holds.
    void needsEmbedding();
    /// `soFar()` has changed.
    void embeddedChanged();
    void skippedChanged();
    /// The encoder has been given a value range that suits the images.
    void rangeChosen();
    void scanFailed(const QString& root, const QString& message);
    void problem(const QString& message);

private:
    struct Post {
        Mailbox<Items> urgent;
        Mailbox<std::optional<RangeSurvey>> survey;
        Mailbox<QString> notice;
        Mailbox<std::shared_ptr<const EmbeddedPool>> soFar;
    };

    void scan(Folder& folder);
    Folder* scannedBy(JobRunner::Id id);
    void forgetEmbedding();
    void restart();
    void collect();
    void collectSurvey();
    void setSoFar(std::shared_ptr<const EmbeddedPool> soFar, bool whole);
    void setSkipped(const QMap<QString, QString>& skipped);

    JobRunner* m_jobs;
    FileHashes* m_hashes;
    QList<Folder> m_folders;
    /// Those of all folders, once they have been asked for.
    mutable std::optional<Items> m_images;
    EncoderChoice m_encoder;
    /// Of its files of features and their lists, from before they were last read.
    QList<std::pair<qint64, qint64>> m_featureStamps;
    JobRunner::Id m_embedding = 0;

    bool m_embedded = false;
    std::shared_ptr<const EmbeddedPool> m_soFar;
    Items m_visible;
    Items m_labeled;
    Items m_likely;
    /// Shared with the job that embeds. It is replaced when that job's results stop counting.
    std::shared_ptr<Post> m_post;
    QMap<QString, QString> m_skipped;
    std::shared_ptr<Mailbox<QMap<QString, QString>>> m_newlySkipped;
};

} // namespace kindred
