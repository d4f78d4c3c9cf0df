#pragma once

#include "base/mailbox.h"
#include "compute/patches/box.h"
#include "compute/rgbimage.h"
#include "dataset/decoding/metadata.h"
#include "dataset/item.h"
#include "dataset/rendering.h"

#include <QCache>
#include <QImage>
#include <QObject>
#include <QSet>
#include <QStringList>
#include <QThreadPool>

namespace kindred {

QImage toQImage(const RgbImage& image);

/// Lifts the shadows of a dark picture until it is about mid-grey. Any other stays as it is.
QImage brightened(QImage image);

/// What all of a window's thumbnails share.
class ThumbnailSupply : public QObject {
    Q_OBJECT

public:
    /// `threads` must outlive this.
    explicit ThumbnailSupply(QThreadPool& threads) : m_threads(&threads) {}

    QThreadPool& threads() const { return *m_threads; }
    const Rendering& rendering() const { return m_rendering; }
    void setRendering(const Rendering& rendering);
    /// Whether dark pictures are brightened. No encoder and no export sees that.
    bool brightens() const { return m_brightens; }
    void setBrightens(bool brightens);

Q_SIGNALS:
    /// The rendering has changed, or the files may have.
    void outdated();

private:
    QThreadPool* m_threads;
    Rendering m_rendering;
    bool m_brightens = false;
};

/// Decodes the images that are on screen in the background, and keeps the recent ones in memory.
/// Small copies of large files are also kept in the cache folder.
class Thumbnails : public QObject {
    Q_OBJECT

public:
    struct Picture {
        /// Null if the file cannot be shown.
        QImage image;
        QString problem;
        /// The place that it is a close-up of, if it is one, and the part of the image that it
        /// shows.
        Spot focus{};
        QRectF part{0, 0, 1, 1};
        Metadata metadata{};
        /// The limit on its sides under which it was decoded.
        int longest = 0;
    };

    /// No side of a picture is longer than `longest` pixels. `supply` must outlive this.
    Thumbnails(int longest, ThumbnailSupply& supply, QObject* parent = nullptr);
    ~Thumbnails() override;

    /// Null until it has been asked for and decoded. Valid until control returns to the event loop.
    const Picture* find(ItemId item) const { return m_pictures.object(item); }

    /// Asks for these, in order, in place of all earlier wishes. One with a focus comes as a
    /// close-up.
    void want(const Items& items, const QHash<ItemId, Spot>& foci = {});
    /// Smaller pictures are replaced as they are asked for again.
    void setLongest(int longest);
    void clear() { m_pictures.clear(); }

Q_SIGNALS:
    /// A picture has come, or all have gone and must be asked for again.
    void ready();

private:
    struct Queue {
        Items waiting;
        QHash<ItemId, Spot> foci;
        /// Taken by a worker, and not yet delivered.
        QSet<ItemId> taken;
        int workers = 0;
        int longest = 0;
        Rendering rendering;
        bool brightens = false;
        /// Counts the times that the pictures became outdated.
        int generation = 0;
    };

    void work();
    void deliver(ItemId item, const Picture& picture, int generation);
    void forget(const ThumbnailSupply& supply);

    QThreadPool* m_pool;
    Mailbox<Queue> m_queue;
    QCache<ItemId, Picture> m_pictures;
};

} // namespace kindred
