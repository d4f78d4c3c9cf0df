#include "support/pictures.h"

#include <QBuffer>

#include <vips/vips8>

#include <cstdio>

#include <jpeglib.h>

#include <cmath>

namespace kindred::test {
namespace {

using vips::VImage;

VImage loaded(const QImage& image)
{
    vips_init("kindred");
    QBuffer png;
    image.save(&png, "PNG");
    return VImage::new_from_buffer(png.data().constData(), png.size(), "").copy_memory().copy();
}

QByteArray written(const VImage& image, const char* format)
{
    void* bytes = nullptr;
    std::size_t size = 0;
    if (QByteArrayView(format) == ".gif") {
        VipsBlob* blob = image.magicksave_buffer(VImage::option()->set("format", "gif"));
        const auto* start = static_cast<const char*>(vips_blob_get(blob, &size));
        const auto release = qScopeGuard([blob] { vips_area_unref(VIPS_AREA(blob)); });
        return {start, static_cast<qsizetype>(size)};
    }
    image.write_to_buffer(format, &bytes, &size);
    const std::unique_ptr<void, decltype(&g_free)> owner(bytes, g_free);
    return {static_cast<const char*>(bytes), static_cast<qsizetype>(size)};
}

} // namespace

QImage scene()
{
    QImage image(320, 240, QImage::Format_RGB888);
    for (int y = 0; y < image.height(); ++y) {
        for (int x = 0; x < image.width(); ++x) {
            const int shade =
                70 + x / 4 + y / 4 + static_cast<int>(12 * std::sin(x / 9.0 + y / 14.0));
            const bool sun = std::hypot(x - 80, y - 60) < 40;
            image.setPixel(
                x, y, sun ? qRgb(225, 190, 110) : qRgb(shade, 35 + 3 * shade / 4, 150 - shade / 3));
        }
    }
    return image;
}

QByteArray saved(const QImage& image, const char* format, int orientation)
{
    VImage turned = loaded(image);
    turned.set(VIPS_META_ORIENTATION, orientation);
    return written(turned, format);
}

QByteArray savedWithPages(const QImage& image, const char* format)
{
    const VImage first = loaded(image);
    VImage pages = first.join(first.invert(), VIPS_DIRECTION_VERTICAL).copy();
    pages.set(VIPS_META_PAGE_HEIGHT, image.height());
    return written(pages, format);
}

QByteArray savedWide(const QImage& image, const char* format, double gain, bool floating)
{
    const VImage values = loaded(image) * gain;
    const VipsInterpretation wide =
        values.bands() < 3 ? VIPS_INTERPRETATION_GREY16 : VIPS_INTERPRETATION_RGB16;
    return written(floating ? values
                            : values.rint()
                                  .cast(VIPS_FORMAT_USHORT)
                                  .copy(VImage::option()->set("interpretation", wide)),
                   format);
}

QByteArray savedAsCmyk(const QImage& image, const char* format)
{
    return written(
        loaded(image).icc_transform("cmyk", VImage::option()->set("input_profile", "srgb")),
        format);
}

QByteArray asYcck(const QByteArray& cmyk)
{
    jpeg_error_mgr errors{};
    jpeg_decompress_struct in{};
    jpeg_compress_struct out{};
    in.err = out.err = jpeg_std_error(&errors);
    jpeg_create_decompress(&in);
    jpeg_create_compress(&out);
    jpeg_mem_src(&in, reinterpret_cast<const uchar*>(cmyk.constData()), cmyk.size());
    jpeg_read_header(&in, TRUE);
    jpeg_start_decompress(&in);
    QByteArray bytes(1 << 20, 0);
    auto* start = reinterpret_cast<uchar*>(bytes.data());
    unsigned long size = bytes.size();
    jpeg_mem_dest(&out, &start, &size);
    out.image_width = in.output_width;
    out.image_height = in.output_height;
    out.input_components = 4;
    out.in_color_space = JCS_CMYK;
    jpeg_set_defaults(&out);
    jpeg_set_colorspace(&out, JCS_YCCK);
    jpeg_set_quality(&out, 100, TRUE);
    jpeg_start_compress(&out, TRUE);
    std::vector<uchar> row(4UL * in.output_width);
    for (uchar* rows = row.data(); in.output_scanline < in.output_height;) {
        jpeg_read_scanlines(&in, &rows, 1);
        jpeg_write_scanlines(&out, &rows, 1);
    }
    jpeg_finish_compress(&out);
    jpeg_destroy_compress(&out);
    jpeg_destroy_decompress(&in);
    return bytes.first(static_cast<qsizetype>(size));
}

double differenceOf(const QImage& a, const QImage& b)
{
    if (a.size() != b.size() || a.isNull()) {
        return 255;
    }
    double sum = 0;
    for (int y = 0; y < a.height(); ++y) {
        for (int x = 0; x < a.width(); ++x) {
            const QRgb p = a.pixel(x, y);
            const QRgb q = b.pixel(x, y);
            sum += std::abs(qRed(p) - qRed(q)) + std::abs(qGreen(p) - qGreen(q)) +
                   std::abs(qBlue(p) - qBlue(q));
        }
    }
    return sum / 3 / a.width() / a.height();
}

} // namespace kindred::test
