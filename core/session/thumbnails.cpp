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

#include <array>
#include <cmath>
#include <span>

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

QImage brightened(QImage image)
{
    constexpr double kMidGrey = 0.42;
    constexpr double kLowestGamma = 0.35;
    if (image.isNull()) {
        return image;
    }
    // The median, since a flash lights a part of a night frame and a banner may be white.
    QImage sample = image.scaled(32, 32).convertToFormat(QImage::Format_Grayscale8);
    const std::span greys(sample.bits(), sample.sizeInBytes());
    const auto middle = greys.begin() + std::ssize(greys) / 2;
    std::ranges::nth_element(greys, middle);
    const double level = std::max(1.0, static_cast<double>(*middle)) / 255;
    if (level >= kMidGrey) {
        return image;
    }
    const double gamma = std::max(kLowestGamma, std::log(kMidGrey) / std::log(level));
    std::array<uchar, 256> curve{};
    for (std::size_t value = 0; value < curve.size(); ++value) {
        curve.at(value) = static_cast<uchar>(
            std::lround(255 * std::pow(static_cast<double>(value) / 255, gamma)));
    }
    // Opaque alpha is 255, which the curve leaves alone.
    for (uchar& value : std::span(image.bits(), image.sizeInBytes())) {
        value = curve.at(value);
    }
    return image;
}

void ThumbnailSupply::setBrightens(bool brightens)
{
    if (std::exchange(m_brightens, brightens) != brightens) {
        Q_EMIT outdated();
    }
}

void ThumbnailSupply::setRendering(const Rendering& rendering)
{
    if (std::exchange(m_rendering, rendering) != rendering) {
        Q_EMIT outdated();
    }
}

Thumbnails::Thumbnails(int longest, ThumbnailSupply& supply, QObject* parent)
    : QObject(parent), m_pool(&supply.threads()), m_pictures(kMemoryBytes)
{
    connect(&supply, &ThumbnailSupply::outdated, this, [this, &supply] { forget(supply); });
    forget(supply);
    setLongest(longest);
}

void Thumbnails::setLongest(int longest)
{
    m_queue.update([&](Queue& queue) { queue.longest = longest; });
}

void Thumbnails::forget(const ThumbnailSupply& supply)
{
    m_queue.update([&](Queue& queue) {
        queue.rendering = supply.rendering();
        queue.brightens = supply.brightens();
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
            return (held != nullptr && held->focus == foci.value(item) &&
                    held->longest >= queue.longest) ||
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
        int longest = 0;
        bool brightens = false;
        m_queue.update([&](Queue& queue) {
            rendering = queue.rendering;
            generation = queue.generation;
            longest = queue.longest;
            brightens = queue.brightens;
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
        Picture picture = pictureFor(item.path(), focus, longest, rendering);
        picture.longest = longest;
        if (brightens) {
            picture.image = brightened(std::move(picture.image));
        }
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
