#include "images/thumbnails.h"

#include "base/errors.h"
#include "base/locations.h"
#include "images/decoder.h"
#include "images/filehashes.h"

#include <QDir>
#include <QSaveFile>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

constexpr qsizetype kMemoryBytes = 96 << 20;
/// Smaller files decode about as fast as a stored copy would, and larger copies are not worth room.
constexpr qint64 kStoreFromBytes = 400'000;
constexpr int kStoreUpToPixels = 512;

Result<QImage> decodeFile(const QString& path, int longest)
{
    return readImageFile(path)
        .and_then(
            [&](const QByteArray& bytes) { return decodeImage(bytes, longest, Shrink::KeepShape); })
        .transform([](const RgbImage& image) {
            return QImage(image.pixels.data(), image.width, image.height,
                          qsizetype{image.width} * 3, QImage::Format_RGB888)
                .convertToFormat(QImage::Format_RGB32);
        });
}

Result<QImage> load(const QString& path, int longest)
{
    const auto stamp = FileHashes::Stamp::of(path);
    if (stamp.size < kStoreFromBytes || longest > kStoreUpToPixels) {
        return decodeFile(path, longest);
    }
    const QString key = u"%1 %2 %3 "_s.arg(longest).arg(stamp.size).arg(stamp.changed) + path;
    const QString name = QString::fromLatin1(contentHash(key.toUtf8()).toHex());
    const QDir folder(cacheFolder() + u"/thumbnails/"_s + name.first(2));
    QSaveFile copy(folder.filePath(name + u".jpg"_s));
    if (auto stored = decodeFile(copy.fileName(), longest)) {
        return stored;
    }
    auto image = decodeFile(path, longest);
    if (image && folder.mkpath(u"."_s) && copy.open(QIODevice::WriteOnly) &&
        image->save(&copy, "JPEG", 90)) {
        copy.commit();
    }
    return image;
}

} // namespace

Thumbnails::Thumbnails(int longest, QThreadPool& pool, QObject* parent)
    : QObject(parent), m_longest(longest), m_pool(&pool), m_pictures(kMemoryBytes)
{
}

Thumbnails::~Thumbnails()
{
    m_queue.update([](Queue& queue) { queue.waiting.clear(); });
    while (m_queue.peek().workers > 0) {
        QThread::msleep(1);
    }
}

void Thumbnails::want(const QStringList& paths)
{
    m_queue.update([&](Queue& queue) {
        queue.waiting = paths;
        queue.waiting.removeIf([&](const QString& path) {
            return m_pictures.contains(path) || queue.taken.contains(path);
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
        QString path;
        m_queue.update([&](Queue& queue) {
            if (queue.waiting.isEmpty()) {
                --queue.workers;
            } else {
                path = queue.waiting.takeFirst();
                queue.taken << path;
            }
        });
        if (path.isEmpty()) {
            return;
        }
        const auto image = load(path, m_longest);
        const Picture picture = image ? Picture{*image, {}} : Picture{{}, messageOf(image.error())};
        QMetaObject::invokeMethod(
            this, [this, path, picture] { deliver(path, picture); }, Qt::QueuedConnection);
    }
}

void Thumbnails::deliver(const QString& path, const Picture& picture)
{
    m_queue.update([&](Queue& queue) { queue.taken.remove(path); });
    m_pictures.insert(path, new Picture(picture), picture.image.sizeInBytes() + 1024);
    Q_EMIT ready(path);
}

} // namespace kindred
