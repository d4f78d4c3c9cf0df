#include "session/thumbnails.h"

#include "base/errors.h"
#include "compute/patches/tilegrid.h"
#include "dataset/decoding/decoder.h"
#include "dataset/filehashes.h"
#include "dataset/fragment.h"
#include "platform/locations.h"
#include "platform/paths.h"

#include <QDir>
#include <QSaveFile>
#include <QThread>
#include <QTransform>
#include <Qt>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

constexpr qsizetype kMemoryBytes = 96 << 20;
/// Smaller files decode about as fast as a stored copy would, and larger copies are not worth room.
constexpr qint64 kStoreFromBytes = 400'000;
constexpr int kStoreUpToPixels = 512;

Result<QImage> pictureOf(const QString& path, int longest, const Rendering& rendering)
{
    return decodeFile(path, longest, rendering).transform(toQImage);
}

Result<QImage> load(const QString& path, int longest, const Rendering& rendering)
{
    const auto stamp = FileStamp::of(fileOf(path));
    // A frame is a small JPEG in the cache already.
    if (stamp.size < kStoreFromBytes || Fragment::of(path).kind == Fragment::Kind::Frame ||
        longest > kStoreUpToPixels) {
        return pictureOf(path, longest, rendering);
    }
    const QString key = u"%1 %2 %3 %4 %5 %6 "_s.arg(kDecoderVersion)
                            .arg(longest)
                            .arg(rendering.rangeKey(), bandsText(rendering.bands))
                            .arg(stamp.size)
                            .arg(stamp.changed) +
                        path;
    const QString name = QString::fromLatin1(contentHash(key.toUtf8()).toHex());
    const QDir folder(joinPath(cacheFolder(), u"thumbnails"_s, name.first(2)));
    QSaveFile copy(folder.filePath(name + u".jpg"_s));
    if (auto stored = pictureOf(copy.fileName(), longest, {})) {
        return stored;
    }
    auto image = pictureOf(path, longest, rendering);
    if (image && folder.mkpath(u"."_s) && copy.open(QIODevice::WriteOnly) &&
        image->save(&copy, "JPEG", 90)) {
        copy.commit();
    }
    return image;
}

/// A square around `focus`.
Result<Thumbnails::Picture> closeUp(const QString& path, Spot focus, int longest,
                                    const Rendering& rendering)
{
    constexpr double kShareOfShorterSide = 0.4;
    const QSizeF size = readSize(path).expandedTo({1, 1});
    const auto [shorter, longer] = std::minmax({size.width(), size.height()});
    // A strip is narrow already, so its close-up spans it.
    const double side = shorter * (longer < kMinTiledAspect * shorter ? kShareOfShorterSide : 1);
    TRY_ASSIGN(const QImage whole,
               load(path, static_cast<int>(std::min(longer, longest * longer / side)), rendering));
    const QSizeF span(side / size.width(), side / size.height());
    const QRectF part({std::clamp(focus.x - span.width() / 2, 0.0, 1 - span.width()),
                       std::clamp(focus.y - span.height() / 2, 0.0, 1 - span.height())},
                      span);
    return Thumbnails::Picture{
        whole.copy(QTransform::fromScale(whole.width(), whole.height()).mapRect(part).toRect() &
                   whole.rect()),
        {},
        focus,
        part};
}

Thumbnails::Picture pictureFor(const QString& path, Spot focus, int longest,
                               const Rendering& rendering)
{
    auto picture = focus.isValid()
                       ? closeUp(path, focus, longest, rendering)
                       : load(path, longest, rendering).transform([](const QImage& image) {
                             return Thumbnails::Picture{image, {}};
                         });
    if (picture) {
        picture->metadata = readMetadata(path);
    }
    return picture ? *picture : Thumbnails::Picture{{}, messageOf(picture.error()), focus};
}

} // namespace

QImage toQImage(const RgbImage& image)
{
    return QImage(image.pixels.data(), image.width, image.height, qsizetype{image.width} * 3,
                  QImage::Format_RGB888)
        .convertToFormat(QImage::Format_RGB32);
}

void ThumbnailSupply::setRendering(const Rendering& rendering)
{
    if (std::exchange(m_rendering, rendering) != rendering) {
        Q_EMIT outdated();
    }
}

Thumbnails::Thumbnails(int longest, ThumbnailSupply& supply, QObject* parent)
    : QObject(parent), m_longest(longest), m_pool(&supply.threads()), m_pictures(kMemoryBytes)
{
    connect(&supply, &ThumbnailSupply::outdated, this,
            [this, &supply] { forget(supply.rendering()); });
    forget(supply.rendering());
}

void Thumbnails::forget(const Rendering& rendering)
{
    m_queue.update([&](Queue& queue) {
        queue.rendering = rendering;
        ++queue.generation;
    });
    m_pictures.clear();
    // Whoever listens may be halfway through a change of project.
    QMetaObject::invokeMethod(this, &Thumbnails::ready, Qt::QueuedConnection);
}

Thumbnails::~Thumbnails()
{
    m_queue.update([](Queue& queue) { queue.waiting.clear(); });
    while (m_queue.peek().workers > 0) {
        QThread::msleep(1);
    }
}

void Thumbnails::want(const Items& items, const QHash<ItemId, Spot>& foci)
{
    m_queue.update([&](Queue& queue) {
        queue.waiting = items;
        queue.foci = foci;
        queue.waiting.removeIf([&](ItemId item) {
            const Picture* held = find(item);
            return (held != nullptr && held->focus == foci.value(item)) ||
                   queue.taken.contains(item);
        });
        const auto needed = std::min<qsizetype>(queue.waiting.size(), m_pool->maxThreadCount());
        for (; queue.workers < needed; ++queue.workers) {
            m_pool->start([this] { work(); });
        }
    });
}

void Thumbnails::work()
{
    for (;;) {
        ItemId item;
        Spot focus;
        Rendering rendering;
        int generation = 0;
        m_queue.update([&](Queue& queue) {
            rendering = queue.rendering;
            generation = queue.generation;
            if (queue.waiting.isEmpty()) {
                --queue.workers;
            } else {
                item = queue.waiting.takeFirst();
                focus = queue.foci.value(item);
                queue.taken << item;
            }
        });
        if (item.isNull()) {
            return;
        }
        const Picture picture = pictureFor(item.path(), focus, m_longest, rendering);
        QMetaObject::invokeMethod(
            this, [=, this] { deliver(item, picture, generation); }, Qt::QueuedConnection);
    }
}

void Thumbnails::deliver(ItemId item, const Picture& picture, int generation)
{
    m_queue.update([&](Queue& queue) { queue.taken.remove(item); });
    if (generation == m_queue.peek().generation) {
        m_pictures.insert(item, new Picture(picture), picture.image.sizeInBytes() + 1024);
    }
    Q_EMIT ready();
}

} // namespace kindred
