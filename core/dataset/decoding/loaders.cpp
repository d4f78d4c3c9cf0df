#include "dataset/decoding/loaders.h"

#include "base/errors.h"
#include "base/words.h"
#include "compute/fastpaths.h"
#include "dataset/decoding/hdr.h"
#include "dataset/decoding/jpeg.h"
#include "dataset/decoding/jpegskim.h"
#include "dataset/decoding/tiff.h"

#include <QBuffer>
#include <QFileInfo>
#include <QImageReader>
#include <QtEndian>

#include <algorithm>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

using vips::VImage;

constexpr qint64 kMaxPixels = 500'000'000;
constexpr qsizetype kSignatureBytes = 64;

QByteArray startOf(const QString& path)
{
    QFile file(path);
    return file.open(QIODevice::ReadOnly) ? file.read(kSignatureBytes) : QByteArray();
}

qint64 pixelsOf(const VImage& header)
{
    return qint64{header.width()} * header.height();
}

VImage imageOf(const void* bytes, int width, int height, int bands)
{
    VipsImage* image =
        vips_image_new_from_memory_copy(bytes, static_cast<std::size_t>(width) * height * bands,
                                        width, height, bands, VIPS_FORMAT_UCHAR);
    if (image == nullptr) {
        throw vips::VError();
    }
    return VImage(image);
}

/// The fields of a BMP file's header. Its oldest version, with sides of 16 bits, reads as no
/// pixels.
struct BmpHeader {
    QSize size{0, 0};
    /// Where its pixels end.
    qint64 end = 0;

    static std::optional<BmpHeader> of(QByteArrayView start)
    {
        const auto field = [&](int offset) {
            return std::abs(qint64{qFromLittleEndian<qint32>(start.constData() + offset)});
        };
        if (start.size() < 38 || !start.startsWith("BM") || field(14) > 124) {
            return std::nullopt;
        }
        if (field(14) < 40) {
            return BmpHeader();
        }
        const qint64 row = (field(18) * std::min(32LL, field(28) & 0xFFFF) + 31) / 32 * 4;
        const bool runLengths = field(30) == 1 || field(30) == 2;
        const auto side = [&](int offset) {
            return static_cast<int>(std::min<qint64>(field(offset), INT_MAX));
        };
        return BmpHeader{{side(18), side(22)},
                         field(10) +
                             (runLengths ? field(34) : row * std::min(field(22), kMaxPixels))};
    }
};

/// libvips has no loader of its own for BMP.
Result<Raster> loadBmp(const QByteArray& bytes, const BmpHeader& header)
{
    TRY(checkPixels(qint64{header.size.width()} * header.size.height()));
    // Qt fills in what a cut file lacks.
    if (header.end > bytes.size()) {
        return undecodable(u"the file is cut short"_s);
    }
    QBuffer buffer;
    buffer.setData(bytes);
    QImageReader::setAllocationLimit(static_cast<int>(4 * kMaxPixels >> 20));
    QImageReader reader(&buffer, "bmp");
    reader.setAutoDetectImageFormat(false);
    const QImage image = reader.read().convertToFormat(QImage::Format_RGBA8888);
    if (image.isNull()) {
        return undecodable(reader.errorString());
    }
    return Raster{withInterpretation(imageOf(image.constBits(), image.width(), image.height(), 4),
                                     VIPS_INTERPRETATION_sRGB),
                  3};
}

Result<Raster> loadJpeg(const QByteArray& bytes, const VImage& header, int shrink)
{
    auto skimmed = shrink == 8 && usesFastPath(FastPath::JpegSkim) ? skimJpeg(bytes) : std::nullopt;
    const auto pixels =
        skimmed ? JpegPixels{skimmed->width, skimmed->height, 3, std::move(skimmed->pixels)}
                : decodeJpeg(bytes, shrink);
    if (!pixels) {
        return undecodable(messageOf(pixels.error()));
    }
    const VImage image =
        imageOf(pixels->samples.data(), pixels->width, pixels->height, pixels->bands);
    return Raster{withInterpretation(withMetadataOf(header, image), header.interpretation())};
}

/// Its pixels can be read once, from the top.
Result<VImage> streamed(const vips::VSource& source)
{
    const char* loader = vips_foreign_find_load_source(source.get_source());
    if (loader == nullptr) {
        return failure("not an image in a known format");
    }
    vips::VOption* options = VImage::option()
                                 ->set("source", source)
                                 ->set("access", VIPS_ACCESS_SEQUENTIAL)
                                 ->set("fail_on", VIPS_FAIL_ON_ERROR);
    // libheif's own limit lies below what phones write.
    if (QByteArrayView(loader).contains("Heif")) {
        options->set("unlimited", true);
    }
    VImage image;
    VImage::call(loader, options->set("out", &image));
    return image;
}

} // namespace

Result<> checkPixels(qint64 pixels)
{
    return pixels <= kMaxPixels ? Result<>()
                                : fail("its %1 pixels are over the limit of %2", countText(pixels),
                                       countText(kMaxPixels));
}

Result<Raster> loadRaster(const QByteArray& bytes, const JpegShrink& shrinkFor)
{
    if (const auto bmp = BmpHeader::of(bytes)) {
        return loadBmp(bytes, *bmp);
    }
    const auto opened = streamed(vips::VSource::new_from_memory(bytes.data(), bytes.size()));
    TRY(opened.transform(pixelsOf).and_then(checkPixels));
    const VImage& header = *opened;
    const QByteArrayView loader = header.get_string(VIPS_META_LOADER);
    if (loader.startsWith("jpeg")) {
        return loadJpeg(bytes, header, shrinkFor({header.width(), header.height()}));
    }
    if (loader.startsWith("tiff")) {
        return readTiff(bytes, header);
    }
    Raster raster{header};
    // JPEG 2000 names its transparency in this box. Without it, a fourth band is usually infrared.
    if (header.has_alpha() &&
        (!loader.startsWith("jp2k") || bytes.left(1 << 16).contains("cdef"))) {
        raster.alpha = header.bands() - 1;
    }
    if (loader.startsWith("heif")) {
        // This loader knows the true depth, and stretches it to 16 bits itself.
        raster.image = toneMapped(bytes, header);
    } else if (header.format() != VIPS_FORMAT_UCHAR) {
        raster.wide = hasPlainBands(header);
    } else if (constexpr auto kTop = "ppm-max-value";
               header.get_typeof(kTop) != 0 && header.get_double(kTop) > 1) {
        raster.image =
            header.linear(255 / header.get_double(kTop), 0.5, VImage::option()->set("uchar", true));
    }
    return raster;
}

QSize uprightSize(const VImage& image)
{
    const QSize stored(image.width(), image.height());
    return vips_image_get_orientation_swap(image.get_image()) != 0 ? stored.transposed() : stored;
}

Result<ImageHeader> readHeader(const QString& path)
{
    // Opening a pipe would wait for ever.
    if (!QFileInfo(path).isFile()) {
        return failure("not a file");
    }
    if (const auto bmp = BmpHeader::of(startOf(path))) {
        return ImageHeader{bmp->size};
    }
    TRY_ASSIGN(const VImage& header, streamed(vips::VSource::new_from_file(qUtf8Printable(path))));
    return ImageHeader{uprightSize(header), header.format() != VIPS_FORMAT_UCHAR};
}

Result<ImageHeader> readHeader(const QByteArray& bytes)
{
    TRY_ASSIGN(const VImage header,
               streamed(vips::VSource::new_from_memory(bytes.data(), bytes.size())));
    return ImageHeader{uprightSize(header), header.format() != VIPS_FORMAT_UCHAR};
}

bool hasCommonSignature(const QString& path)
{
    const QByteArray start = startOf(path);
    // No TIFF: cameras' raw files and much else start as one.
    return start.size() == kSignatureBytes &&
           std::ranges::any_of(std::array{"jpegload_buffer", "pngload_buffer", "webpload_buffer",
                                          "gifload_buffer", "heifload_buffer"},
                               [&](const char* loader) {
                                   return vips_foreign_is_a_buffer(loader, start.data(),
                                                                   start.size()) != 0;
                               });
}

} // namespace kindred
