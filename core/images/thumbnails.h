#pragma once

#include "jobs/mailbox.h"

#include <QCache>
#include <QImage>
#include <QObject>
#include <QSet>
#include <QThreadPool>

namespace kindred {

/// Decodes the images that are on screen in the background, and keeps the recent ones in memory.
/// Small copies of large files are also kept in the cache folder.
class Thumbnails : public QObject {
    Q_OBJECT

public:
    struct Picture {
        /// Null if the file cannot be shown.
        QImage image;
        QString problem;
    };

    /// No side of a picture is longer than `longest` pixels. `pool` must outlive this.
    Thumbnails(int longest, QThreadPool& pool, QObject* parent = nullptr);
    ~Thumbnails() override;

    /// Null until it has been asked for and decoded. Valid until control returns to the event loop.
    const Picture* find(const QString& path) const { return m_pictures.object(path); }

    /// Asks for these, in order, in place of all earlier wishes.
    void want(const QStringList& paths);
    void clear() { m_pictures.clear(); }

Q_SIGNALS:
    void ready(const QString& path);

private:
    struct Queue {
        QStringList waiting;
        /// Taken by a worker, and not yet delivered.
        QSet<QString> taken;
        int workers = 0;
    };

    void work();
    void deliver(const QString& path, const Picture& picture);

    int m_longest;
    QThreadPool* m_pool;
    Mailbox<Queue> m_queue;
    QCache<QString, Picture> m_pictures;
};

} // namespace kindred
