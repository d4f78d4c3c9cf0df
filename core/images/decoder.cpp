#include "images/decoder.h"

#include "base/errors.h"
#include "base/files.h"
#include "base/words.h"
#include "images/depth.h"
#include "images/jpegskim.h"

#include <QColorSpace>
#include <QLoggingCategory>
#include <QTimeZone>
#include <QtEndian>

#include <vips/vips8>

#include <algorithm>
#include <bit>
#include <memory>
#include <mutex>
#include <shared_mutex>

namespace kindred {
namespace {

using vips::VImage;

constexpr qint64 kMaxFileBytes = 1LL << 30;
constexpr qint64 kMaxPixels = 500'000'000;
constexpr double kBackground = 128;
/// A file of this size has its header checked before the rest is read.
constexpr qint64 kLargeFileBytes = 64 << 20;

void startVips()
{
    static std::once_flag once;
    std::call_once(once, [] {
        // Failures come back as reasons, so the libraries' own warnings would only clutter a
        // terminal.
        g_log_set_handler(
            "VIPS", G_LOG_LEVEL_WARNING,
            [](const gchar*, GLogLevelFlags, const gchar*, gpointer) {}, nullptr);
        QLoggingCategory::setFilterRules(QStringLiteral("qt.gui.icc=false"));
        if (vips_init("kindred") != 0) {
            vips_error_exit(nullptr);
        }
        // Callers already decode one image on each core, and never the same one twice.
        vips_concurrency_set(1);
        vips_cache_set_max(0);
    });
}

/// All threads write libvips's errors to one buffer. Whoever needs to read it holds this alone.
std::shared_mutex& errorBuffer()
{
    static std::shared_mutex mutex;
    return mutex;
}

/// libvips follows an EXIF value with its type in brackets.
QString exifText(const VImage& image, const char* field)
{
    return image.get_typeof(field) == 0
               ? QString()
               : QString::fromUtf8(image.get_string(field)).section(" (", 0, 0).simplified();
}

/// Most profiles only say sRGB, and converting those would cost time and add rounding.
bool hasOtherProfile(const VImage& image)
{
    if (image.get_typeof(VIPS_META_ICC_NAME) == 0) {
        return false;
    }
    std::size_t size = 0;
    const auto* profile = static_cast<const char*>(image.get_blob(VIPS_META_ICC_NAME, &size));
    return QColorSpace::fromIccProfile({profile, static_cast<qsizetype>(size)}) !=
           QColorSpace::SRgb;
}

bool isJpeg(const VImage& header)
{
    return QByteArrayView(header.get_string(VIPS_META_LOADER)).startsWith("jpegload");
}

Result<> checkPixels(qint64 pixels)
{
    return pixels <= kMaxPixels ? Result<>()
                                : fail("its %1 pixels are over the limit of %2", countText(pixels),
                                       countText(kMaxPixels));
}

qint64 pixelsOf(const VImage& header)
{
    return qint64{header.width()} * header.height();
}

/// Zero for any other format. libvips tells the size of a BMP only after decoding it.
qint64 bmpPixels(const QByteArray& start)
{
    const auto field = [&](int offset) {
        return std::abs(qint64{qFromLittleEndian<qint32>(start.constData() + offset)});
    };
    // The header's length tells its versions apart. The oldest has sides of 16 bits.
    return start.size() >= 26 && start.startsWith("BM") && field(14) >= 40 && field(14) <= 124
               ? field(18) * field(22)
               : 0;
}

QByteArray startOf(const QString& path)
{
    QFile file(path);
    return file.open(QIODevice::ReadOnly) ? file.read(64) : QByteArray();
}

/// Its pixels can be read once, from the top.
VImage streamed(const QByteArray& bytes)
{
    return VImage::new_from_buffer(bytes.data(), bytes.size(), "",
                                   VImage::option()
                                       ->set("access", VIPS_ACCESS_SEQUENTIAL)
                                       ->set("fail_on", VIPS_FAIL_ON_TRUNCATED));
}

/// Calls `read` with a file's header. Gives nothing if either fails.
template <typename T>
T fromHeader(const QString& path, const std::function<T(const VImage&)>& read)
{
    startVips();
    // Opening a pipe would wait for ever.
    if (!QFileInfo(path).isFile()) {
        return {};
    }
    try {
        const std::shared_lock together(errorBuffer());
        return read(
            VImage::new_from_source(vips::VSource::new_from_file(qUtf8Printable(path)), "",
                                    VImage::option()->set("access", VIPS_ACCESS_SEQUENTIAL)));
    } catch (const vips::VError&) {
        return {};
    }
}

/// libjpeg only warns where a cut file has been given an end marker, and fills the rest with grey.
/// Its warnings are harmless in other files, so they count only where a corner is that grey.
void checkNotFilledIn(const QByteArray& bytes, const VImage& header, const RgbImage& image)
{
    const int leeway = hasOtherProfile(header) ? 24 : 1;
    const auto isGrey = [&](qsizetype pixel) {
        return std::ranges::all_of(std::span(image.pixels).subspan(3 * pixel, 3),
                                   [&](int value) { return std::abs(value - 128) <= leeway; });
    };
    const qsizetype count = std::ssize(image.pixels) / 3;
    if (header.bands() == 4 ||
        std::ranges::any_of(
            std::array<qsizetype, 4>{0, image.width - 1, count - image.width, count - 1}, isGrey)) {
        VImage::new_from_buffer(
            bytes.data(), bytes.size(), "",
            VImage::option()
                ->set("shrink", std::min(image.width, image.height) >= 64 ? 8 : 1)
                ->set("access", VIPS_ACCESS_SEQUENTIAL)
                ->set("fail_on", VIPS_FAIL_ON_WARNING))
            .avg();
    }
}

/// A large JPEG at a part of its size, where an encoder cannot tell it from the whole: its shorter
/// side stays at least two thirds of `longest`. By itself libvips would stop at twice `longest`.
std::optional<VImage> reducedJpeg(const QByteArray& bytes, const VImage& header, int longest)
{
    const int factor = std::min(
        8U, std::bit_floor(3U * std::min(header.width(), header.height()) / (2 * longest)));
    if (factor < 4 || !isJpeg(header)) {
        return std::nullopt;
    }
    const auto skimmed = factor == 8 ? skimJpeg(bytes) : std::nullopt;
    if (!skimmed) {
        return VImage::new_from_buffer(bytes.data(), bytes.size(), "",
                                       VImage::option()
                                           ->set("shrink", factor)
                                           ->set("access", VIPS_ACCESS_SEQUENTIAL)
                                           ->set("fail_on", VIPS_FAIL_ON_TRUNCATED));
    }
    VImage image(vips_image_new_from_memory_copy(skimmed->pixels.data(), skimmed->pixels.size(),
                                                 skimmed->width, skimmed->height, 3,
                                                 VIPS_FORMAT_UCHAR));
    image = image.copy(VImage::option()->set("interpretation", VIPS_INTERPRETATION_sRGB));
    for (const char* name : {VIPS_META_ORIENTATION, VIPS_META_ICC_NAME}) {
        if (GValue value = G_VALUE_INIT;
            header.get_typeof(name) != 0 && vips_image_get(header.get_image(), name, &value) == 0) {
            vips_image_set(image.get_image(), name, &value);
            g_value_unset(&value);
        }
    }
    return image;
}

/// Starts from `reduced` in place of the file, if there is one.
VImage shrunk(const QByteArray& bytes, const VImage& header, const std::optional<VImage>& reduced,
              int longest, Shrink shrink)
{
    vips::VOption* options = VImage::option()->set("fail_on", VIPS_FAIL_ON_TRUNCATED);
    int width = longest;
    if (shrink == Shrink::EachSide) {
        const bool turned = vips_image_get_orientation_swap(header.get_image()) != 0;
        const VImage& start = reduced ? *reduced : header;
        width = std::min(longest, turned ? start.height() : start.width());
        options->set("height", std::min(longest, turned ? start.width() : start.height()))
            ->set("size", VIPS_SIZE_FORCE);
    } else {
        options->set("size", VIPS_SIZE_DOWN);
    }
    if (hasOtherProfile(header)) {
        options->set("output_profile", "srgb");
    }
    if (reduced) {
        return reduced->thumbnail_image(width, options);
    }
    const vips::VSource source = vips::VSource::new_from_memory(bytes.data(), bytes.size());
    // The loader gets its own copy of the setting: thumbnail does not pass it on to every one.
    return VImage::thumbnail_source(source, width,
                                    options->set("option_string", "fail_on=truncated"));
}

Result<VImage> headerOf(const QByteArray& bytes)
{
    const vips::VSource source = vips::VSource::new_from_memory(bytes.data(), bytes.size());
    if (bytes.startsWith("\xFF\xD8\xFF")) {
        return VImage::jpegload_source(source, VImage::option()
                                                   ->set("access", VIPS_ACCESS_SEQUENTIAL)
                                                   ->set("fail_on", VIPS_FAIL_ON_TRUNCATED));
    }
    if (vips_foreign_find_load_source(source.get_source()) == nullptr &&
        vips_foreign_find_load_buffer(bytes.data(), bytes.size()) == nullptr) {
        return failure("not an image in a known format");
    }
    return checkPixels(bmpPixels(bytes)).transform([&] {
        return VImage::new_from_source(source, "");
    });
}

/// For a small JPEG, setting up steps that change nothing would take longer than decoding it.
bool isReady(const VImage& header, int longest)
{
    return isJpeg(header) && header.bands() == 3 && header.format() == VIPS_FORMAT_UCHAR &&
           std::max(header.width(), header.height()) <= longest &&
           vips_image_get_orientation(header.get_image()) == 1 && !hasOtherProfile(header);
}

/// Upright, in three bytes of sRGB, and whether the white level applied.
std::pair<VImage, bool> converted(const QByteArray& bytes, const VImage& header, int longest,
                                  Shrink shrink, qint64 white)
{
    std::optional<VImage> reduced;
    bool levelled = false;
    if (hasWideSamples(header)) {
        levelled = vips_band_format_isfloat(header.format()) == 0 || peakOf(streamed(bytes));
        reduced = narrowed(streamed(bytes), levelled ? static_cast<double>(white) : 1);
    } else if (shrink == Shrink::EachSide) {
        reduced = reducedJpeg(bytes, header, longest);
    }
    VImage image =
        shrunk(bytes, header, reduced, longest, shrink).colourspace(VIPS_INTERPRETATION_sRGB);
    if (image.has_alpha()) {
        image = image.flatten(VImage::option()->set("background", std::vector{kBackground}));
    }
    return {image.extract_band(0, VImage::option()->set("n", 3)).cast(VIPS_FORMAT_UCHAR), levelled};
}

Result<Decoded> decodeOrThrow(const QByteArray& bytes, int longest, Shrink shrink, qint64 white)
{
    const auto opened = headerOf(bytes);
    if (!opened) {
        return passOn(opened);
    }
    const VImage& header = *opened;
    if (const auto within = checkPixels(pixelsOf(header)); !within) {
        return passOn(within);
    }
    const auto [image, levelled] = isReady(header, longest)
                                       ? std::pair(header, false)
                                       : converted(bytes, header, longest, shrink, white);
    std::size_t size = 0;
    const std::unique_ptr<void, decltype(&g_free)> memory(image.write_to_memory(&size), g_free);
    const auto* first = static_cast<const std::uint8_t*>(memory.get());
    Decoded decoded{{image.width(), image.height(), {first, first + size}}, levelled};
    if (isJpeg(header)) {
        checkNotFilledIn(bytes, header, decoded);
    }
    return decoded;
}

} // namespace

Result<QByteArray> readImageFile(const QString& path)
{
    const qint64 size = QFileInfo(path).size();
    qint64 pixels = 0;
    if (size > kLargeFileBytes && size <= kMaxFileBytes) {
        pixels = bmpPixels(startOf(path));
        pixels = pixels > 0 ? pixels : readDetails(path).pixels;
    }
    return checkPixels(pixels).and_then([&] { return readFile(path, kMaxFileBytes); });
}

Result<Decoded> decodeImage(const QByteArray& bytes, int longest, Shrink shrink,
                            std::optional<qint64> white)
{
    if (bytes.isEmpty()) {
        return failure("the file is empty");
    }
    startVips();
    // A file that fails is decoded again alone, so that the reason is its own.
    try {
        const std::shared_lock together(errorBuffer());
        return decodeOrThrow(bytes, longest, shrink, white.value_or(Preparation::kFullRange));
    } catch (const vips::VError&) {
        const std::scoped_lock alone(errorBuffer());
        vips_error_clear();
        try {
            return decodeOrThrow(bytes, longest, shrink, white.value_or(Preparation::kFullRange));
        } catch (const vips::VError& error) {
            const QString first = QString::fromUtf8(error.what()).section(u'\n', 0, 0);
            return fail("damaged or unsupported image (%1)", first.simplified());
        }
    }
}

Result<Decoded> decodeFile(const QString& path, int longest, std::optional<qint64> white)
{
    return readImageFile(path).and_then([&](const QByteArray& bytes) {
        return decodeImage(bytes, longest, Shrink::KeepShape, white);
    });
}

bool startsLikeImage(const QString& path)
{
    startVips();
    const QByteArray start = startOf(path);
    const std::shared_lock together(errorBuffer());
    // No TIFF: cameras' raw files and much else start as one.
    return start.size() == 64 &&
           std::ranges::any_of(std::array{"jpegload_buffer", "pngload_buffer", "webpload_buffer",
                                          "gifload_buffer", "heifload_buffer"},
                               [&](const char* loader) {
                                   return vips_foreign_is_a_buffer(loader, start.data(),
                                                                   start.size()) != 0;
                               });
}

std::optional<double> readPeak(const QString& path)
{
    return fromHeader<std::optional<double>>(path, [](const VImage& image) {
        return hasWideSamples(image) && checkPixels(pixelsOf(image)) ? peakOf(image) : std::nullopt;
    });
}

ImageDetails readDetails(const QString& path)
{
    return fromHeader<ImageDetails>(path, [](const VImage& header) -> ImageDetails {
        const QString make = exifText(header, "exif-ifd0-Make");
        const QString model = exifText(header, "exif-ifd0-Model");
        const QString stamp = exifText(header, "exif-ifd2-DateTimeOriginal");
        const QDate day = QDate::fromString(stamp.left(10), u"yyyy:MM:dd");
        const QTime time = QTime::fromString(stamp.mid(11, 8), u"hh:mm:ss");
        return {pixelsOf(header),
                model.startsWith(make) ? model : QString(make + u' ' + model).trimmed(),
                day.isValid() ? QDateTime(day, time, QTimeZone::UTC) : QDateTime()};
    });
}

QDate dateOf(const QString& path)
{
    const QDate taken = readDetails(path).taken.date();
    return taken.isValid() ? taken : QFileInfo(path).lastModified().date();
}

} // namespace kindred
