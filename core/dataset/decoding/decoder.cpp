#include "dataset/decoding/decoder.h"

#include "base/errors.h"
#include "dataset/containers/stacks.h"
#include "dataset/decoding/loaders.h"
#include "platform/files.h"

#include <algorithm>
#include <bit>
#include <memory>
#include <ranges>

#include <QFileInfo>

namespace kindred {
namespace {

using vips::VImage;

constexpr qint64 kMaxFileBytes = 1LL << 30;
constexpr double kBackground = 128;
/// A file of this size has its header checked before the rest is read.
constexpr qint64 kLargeFileBytes = 64 << 20;

/// A JPEG is decoded at twice the size that is asked for, or more. For an encoder, which cannot
/// tell, a large one goes down to where its shorter side is two thirds of `longest`.
int jpegShrink(QSize size, int longest, Shrink shrink)
{
    const auto factor = [](int times) { return std::bit_floor<unsigned>(std::clamp(times, 1, 8)); };
    const auto [shorter, longer] = std::minmax({size.width(), size.height()});
    if (shrink == Shrink::KeepShape) {
        return static_cast<int>(factor(longer / (2 * longest)));
    }
    const unsigned far = factor(3 * shorter / (2 * longest));
    return static_cast<int>(far >= 4 ? far : factor(shorter / (2 * longest)));
}

/// For a small image, setting up steps that change nothing would take longer than decoding it.
bool isReady(const VImage& image, int longest)
{
    return image.bands() == 3 && image.interpretation() == VIPS_INTERPRETATION_sRGB &&
           image.format() == VIPS_FORMAT_UCHAR &&
           std::max(image.width(), image.height()) <= longest &&
           vips_image_get_orientation(image.get_image()) == 1 && !hasOtherProfile(image);
}

/// Upright, in three bytes of sRGB.
VImage converted(const VImage& stored, int longest, Shrink shrink)
{
    vips::VOption* options = VImage::option();
    int width = longest;
    if (shrink == Shrink::EachSide) {
        const QSize upright = uprightSize(stored);
        width = std::min(longest, upright.width());
        options->set("height", std::min(longest, upright.height()))->set("size", VIPS_SIZE_FORCE);
    } else {
        options->set("size", VIPS_SIZE_DOWN);
    }
    if (hasOtherProfile(stored)) {
        options->set("output_profile", "srgb");
    }
    VImage image = stored.thumbnail_image(width, options).colourspace(VIPS_INTERPRETATION_sRGB);
    if (image.has_alpha()) {
        image = image.flatten(VImage::option()->set("background", std::vector{kBackground}));
    }
    return image.extract_band(0, VImage::option()->set("n", 3)).cast(VIPS_FORMAT_UCHAR);
}

Result<Raster> rasterOf(const QByteArray& bytes, const QList<int>& bands,
                        const JpegShrink& shrinkFor)
{
    TRY_ASSIGN(const Raster& raster, loadRaster(bytes, shrinkFor));
    return withBands(raster, bands);
}

Result<ImageHeader> headerOf(const QString& path)
{
    if (Fragment::of(path).kind != Fragment::Kind::Frame) {
        // A stack's pages are all of one size.
        return withVips([&] { return readHeader(fileOf(path)); });
    }
    TRY_ASSIGN(const ImageFile frame, readImageFile(path));
    return withVips([&] { return readHeader(frame.bytes); });
}

/// `path` is a fragment, or a video.
Result<ImageFile> readFromContainer(const QString& path)
{
    const Fragment fragment = Fragment::of(path);
    TRY_ASSIGN(const auto container, openContainer(fileOf(path)));
    if (container && !container->problem.isEmpty()) {
        return fail("%1", container->problem);
    }
    const Container::Entry* entry =
        container && fragment.exists() ? container->entryFor(fragment) : nullptr;
    if (entry == nullptr) {
        return failure(fragment.exists()
                           ? "the file has no such frame or page"
                           : "it is a video, and a frame of it is named like clip.mp4#t=0");
    }
    const ContentHash hash =
        contentHash(container->hash.toByteArray() + fragment.suffix().toUtf8());
    if (fragment.kind == Fragment::Kind::Page) {
        TRY_ASSIGN(const MappedPage page, mapPage(fileOf(path), *entry));
        return ImageFile{page.bytes, hash, page.file};
    }
    QFile frames(container->cacheFile);
    if (!frames.open(QIODevice::ReadOnly) || !frames.seek(entry->offset)) {
        return fail("its frames cannot be read from the cache (%1)", frames.errorString());
    }
    return ImageFile{frames.read(std::min(entry->size, frames.size())), hash};
}

} // namespace

Result<ImageFile> readImageFile(const QString& path)
{
    if (Fragment::of(path).exists() || hasVideoSuffix(path)) {
        return readFromContainer(path);
    }
    const qint64 size = QFileInfo(path).size();
    TRY(checkPixels(size > kLargeFileBytes && size <= kMaxFileBytes ? countPixels(path) : 0));
    TRY_ASSIGN(QByteArray bytes, readFile(path, kMaxFileBytes));
    return ImageFile{std::move(bytes)};
}

Result<QByteArray> fragmentAsFile(const QString& path)
{
    TRY_ASSIGN(const ImageFile file, readImageFile(path));
    if (Fragment::of(path).kind == Fragment::Kind::Frame) {
        return file.bytes;
    }
    return withVips([&]() -> Result<QByteArray> {
        TRY_ASSIGN(const Raster page, loadRaster(file.bytes, [](QSize) { return 1; }));
        void* start = nullptr;
        std::size_t size = 0;
        const VipsInterpretation plain =
            page.image.bands() < 3 ? VIPS_INTERPRETATION_B_W : VIPS_INTERPRETATION_sRGB;
        (page.image.interpretation() == VIPS_INTERPRETATION_MULTIBAND
             ? withInterpretation(page.image, plain)
             : page.image)
            .write_to_buffer(".tif[compression=deflate]", &start, &size);
        const std::unique_ptr<void, decltype(&g_free)> memory(start, g_free);
        return QByteArray(static_cast<const char*>(start), static_cast<qsizetype>(size));
    });
}

Result<Decoded> decodeImage(const QByteArray& bytes, int longest, Shrink shrink,
                            const Rendering& rendering)
{
    if (bytes.isEmpty()) {
        return failure("the file is empty");
    }
    const auto render = [&](const Raster& raster) {
        VImage image = raster.wide ? mapped(raster, rendering.rangeOrFull()) : raster.image;
        const QSizeF upright = uprightSize(image);
        if (!isReady(image, longest)) {
            image = converted(image, longest, shrink);
        }
        std::size_t size = 0;
        const std::unique_ptr<void, decltype(&g_free)> memory(image.write_to_memory(&size), g_free);
        const auto* first = static_cast<const std::uint8_t*>(memory.get());
        return Decoded{{image.width(), image.height(), {first, first + size}},
                       raster.wide,
                       upright.width() / upright.height()};
    };
    return withVips([&] {
        return rasterOf(bytes, rendering.bands,
                        [&](QSize size) { return jpegShrink(size, longest, shrink); })
            .transform(render);
    });
}

Result<Decoded> decodeFile(const QString& path, int longest, const Rendering& rendering)
{
    TRY_ASSIGN(const ImageFile file, readImageFile(path));
    return decodeImage(file.bytes, longest, Shrink::KeepShape, rendering);
}

bool startsLikeImage(const QString& path)
{
    const std::shared_lock together(startedVips());
    return hasCommonSignature(path);
}

QSize readSize(const QString& path)
{
    return headerOf(path).value_or(ImageHeader()).size;
}

qint64 countPixels(const QString& path)
{
    const QSize size = readSize(path);
    return qint64{size.width()} * size.height();
}

std::optional<Extremes> readExtremes(const QString& path, const QList<int>& bands)
{
    if (!headerOf(path).value_or(ImageHeader()).deep) {
        return std::nullopt;
    }
    const auto measure = [&](const ImageFile& file) {
        return withVips([&] {
            return rasterOf(file.bytes, bands, [](QSize) { return 1; })
                .transform([](const Raster& raster) {
                    return raster.wide ? extremesOf(raster) : std::nullopt;
                });
        });
    };
    // A file that cannot be read is reported when its turn comes to be embedded.
    return readImageFile(path).and_then(measure).value_or(std::nullopt);
}

} // namespace kindred
