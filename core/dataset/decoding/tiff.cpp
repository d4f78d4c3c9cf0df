#include "dataset/decoding/tiff.h"

#include "base/errors.h"
#include "base/words.h"

#include <QBuffer>

#include <tiffio.h>

#include <cstring>
#include <memory>
#include <span>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

using vips::VImage;

/// For a file that is stored band by band, which cannot be streamed, and for one strip or tile.
constexpr qint64 kMaxUnpackedBytes = 2LL << 30;

/// A strip or a tile of one band, or of all.
struct Chunk {
    int plane = 0;
    std::uint32_t x = 0;
    std::uint32_t y = 0;
    std::uint32_t width = 0;
    std::uint32_t height = 0;
    const char* samples = nullptr;
};

class TiffFile {
public:
    explicit TiffFile(const QByteArray& bytes)
    {
        m_buffer.setData(bytes);
        m_buffer.open(QIODevice::ReadOnly);
        const std::unique_ptr<TIFFOpenOptions, decltype(&TIFFOpenOptionsFree)> options(
            TIFFOpenOptionsAlloc(), TIFFOpenOptionsFree);
        TIFFOpenOptionsSetErrorHandlerExtR(options.get(), noteFault, &m_fault);
        TIFFOpenOptionsSetWarningHandlerExtR(options.get(), noteWarning, &m_fault);
        m_tiff.reset(TIFFClientOpenExt(
            "", "rm", &m_buffer,
            [](thandle_t file, void* data, tmsize_t size) -> tmsize_t {
                return static_cast<QBuffer*>(file)->read(static_cast<char*>(data), size);
            },
            [](thandle_t, void*, tmsize_t) -> tmsize_t { return -1; }, seek,
            [](thandle_t) { return 0; },
            [](thandle_t file) -> toff_t { return static_cast<QBuffer*>(file)->size(); }, nullptr,
            nullptr, options.get()));
    }

    TIFF* handle() const { return m_tiff.get(); }
    const QString& fault() const { return m_fault; }

    template <typename T = std::uint16_t>
    T field(std::uint32_t tag) const
    {
        T value{};
        TIFFGetFieldDefaulted(handle(), tag, &value);
        return value;
    }

    bool isPlanar() const
    {
        return field(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE &&
               field(TIFFTAG_SAMPLESPERPIXEL) > 1;
    }

    /// Counted from the last band.
    std::optional<int> alphaFromEnd() const
    {
        std::uint16_t count = 0;
        const std::uint16_t* kinds = nullptr;
        TIFFGetFieldDefaulted(handle(), TIFFTAG_EXTRASAMPLES, &count, &kinds);
        for (std::uint16_t i = 0; i < count; ++i) {
            if (kinds[i] == EXTRASAMPLE_ASSOCALPHA || kinds[i] == EXTRASAMPLE_UNASSALPHA) {
                return count - i;
            }
        }
        return std::nullopt;
    }

    std::optional<double> noData() const
    {
        // libtiff hands a tag over with its length or without, by whether it knows the tag.
        const TIFFField* tag = TIFFFindField(handle(), TIFFTAG_GDAL_NODATA, TIFF_ANY);
        std::uint32_t length = 0;
        const char* text = nullptr;
        if (tag != nullptr && TIFFFieldDataType(tag) == TIFF_ASCII) {
            TIFFFieldPassCount(tag) != 0
                ? TIFFGetField(handle(), TIFFTAG_GDAL_NODATA, &length, &text)
                : TIFFGetField(handle(), TIFFTAG_GDAL_NODATA, &text);
        }
        bool valid = false;
        const double value = QByteArray(text).toDouble(&valid);
        return valid && std::isfinite(value) ? std::optional(value) : std::nullopt;
    }

    /// Decodes every chunk. One that a sparse file leaves out is zeros.
    Result<> readChunks(const std::function<void(const Chunk&)>& take)
    {
        const bool tiled = TIFFIsTiled(handle()) != 0;
        const auto width = field<std::uint32_t>(TIFFTAG_IMAGEWIDTH);
        const auto height = field<std::uint32_t>(TIFFTAG_IMAGELENGTH);
        Chunk chunk{.width = tiled ? field<std::uint32_t>(TIFFTAG_TILEWIDTH) : width,
                    .height = tiled ? field<std::uint32_t>(TIFFTAG_TILELENGTH)
                                    : std::min(height, field<std::uint32_t>(TIFFTAG_ROWSPERSTRIP))};
        if (field(TIFFTAG_COMPRESSION) == COMPRESSION_JPEG) {
            TIFFSetField(handle(), TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
        }
        const tmsize_t size = tiled ? TIFFTileSize(handle()) : TIFFStripSize(handle());
        if (size <= 0 || size > kMaxUnpackedBytes) {
            return undecodable(u"its strips or tiles have an impossible size"_s);
        }
        QByteArray samples(size, Qt::Uninitialized);
        chunk.samples = samples.constData();
        const std::uint32_t across = (width - 1) / chunk.width + 1;
        const std::uint32_t down = (height - 1) / chunk.height + 1;
        const auto decode = tiled ? TIFFReadEncodedTile : TIFFReadEncodedStrip;
        m_fault.clear();
        for (std::uint32_t i = 0; i < (tiled ? TIFFNumberOfTiles : TIFFNumberOfStrips)(handle());
             ++i) {
            if (TIFFGetStrileByteCount(handle(), i) == 0) {
                samples.fill(0);
            } else if (decode(handle(), i, samples.data(), size) < 0 || !m_fault.isEmpty()) {
                return undecodable(m_fault);
            }
            chunk.plane = static_cast<int>(i / across / down);
            chunk.x = i % across * chunk.width;
            chunk.y = i / across % down * chunk.height;
            take(chunk);
        }
        return {};
    }

private:
    static toff_t seek(thandle_t file, toff_t offset, int whence)
    {
        auto* buffer = static_cast<QBuffer*>(file);
        const std::array<toff_t, 3> origins{0, static_cast<toff_t>(buffer->pos()),
                                            static_cast<toff_t>(buffer->size())};
        const toff_t target = origins.at(whence) + offset;
        return target <= origins.back() && buffer->seek(static_cast<qint64>(target)) ? target : -1;
    }

    static int noteFault(TIFF*, void* fault, const char*, const char* format, va_list values)
    {
        *static_cast<QString*>(fault) = QString::vasprintf(format, values);
        return 1;
    }

    /// libjpeg only warns where it fills in for lost data.
    static int noteWarning(TIFF*, void* fault, const char* module, const char* format,
                           va_list values)
    {
        const QString text = QString::vasprintf(format, values);
        if (QByteArrayView(module) == "JPEGLib" &&
            (text.contains("premature end"_L1, Qt::CaseInsensitive) || text.contains("bad "_L1))) {
            *static_cast<QString*>(fault) = text;
        }
        return 1;
    }

    QBuffer m_buffer;
    QString m_fault;
    std::unique_ptr<TIFF, decltype(&TIFFClose)> m_tiff{nullptr, TIFFClose};
};

Result<VImage> readPlanes(TiffFile& tiff, const VImage& header)
{
    const auto width = static_cast<std::uint32_t>(header.width());
    const auto height = static_cast<std::uint32_t>(header.height());
    const std::size_t sample = vips_format_sizeof(header.format());
    if (const qint64 size = VIPS_IMAGE_SIZEOF_IMAGE(header.get_image()); size > kMaxUnpackedBytes) {
        return fail("unpacked, %1", overLimitText(size, kMaxUnpackedBytes));
    }
    std::vector<VImage> planes;
    planes.reserve(header.bands());
    for (int band = 0; band < header.bands(); ++band) {
        planes.push_back(
            VImage::black(header.width(), header.height()).cast(header.format()).copy_memory());
    }
    TRY(tiff.readChunks([&](const Chunk& chunk) {
        const VipsImage* plane = planes.at(chunk.plane).get_image();
        for (std::uint32_t row = 0; row < std::min(chunk.height, height - chunk.y); ++row) {
            std::memcpy(plane->data + sample * (std::size_t{width} * (chunk.y + row) + chunk.x),
                        chunk.samples + sample * chunk.width * row,
                        sample * std::min(chunk.width, width - chunk.x));
        }
    }));
    return withInterpretation(withMetadataOf(header, VImage::bandjoin(planes)),
                              header.interpretation());
}

} // namespace

Result<Raster> readTiff(const QByteArray& bytes, const VImage& header)
{
    TiffFile tiff(bytes);
    if (tiff.handle() == nullptr) {
        return undecodable(tiff.fault());
    }
    const int photometric = tiff.field(TIFFTAG_PHOTOMETRIC);
    const bool plain = photometric <= PHOTOMETRIC_RGB;
    // libvips takes floating-point RGB for linear light, which a saved array is not.
    Raster raster{.image =
                      plain ? withInterpretation(header, VIPS_INTERPRETATION_MULTIBAND) : header,
                  .alpha = tiff.alphaFromEnd().transform(
                      [&](int fromEnd) { return std::max(1, header.bands() - fromEnd); }),
                  .wide = plain && header.format() != VIPS_FORMAT_UCHAR,
                  .whiteIsZero = photometric == PHOTOMETRIC_MINISWHITE,
                  .noData = tiff.noData()};
    if (plain && tiff.isPlanar() && header.bands() == tiff.field(TIFFTAG_SAMPLESPERPIXEL) &&
        tiff.field(TIFFTAG_BITSPERSAMPLE) == 8 * vips_format_sizeof(header.format())) {
        TRY_ASSIGN(const VImage& planes, readPlanes(tiff, raster.image));
        raster.image = planes;
        return raster;
    }
    if (raster.wide && raster.whiteIsZero && vips_band_format_isuint(header.format()) != 0) {
        // libvips has inverted the first band within its type's range, and not the data's.
        raster.image = raster.image[0].invert();
        raster.alpha.reset();
    }
    const bool hidesDamage =
        TIFFIsTiled(tiff.handle()) != 0 || tiff.field(TIFFTAG_COMPRESSION) == COMPRESSION_JPEG;
    return (hidesDamage ? tiff.readChunks([](const Chunk&) {}) : Result<>()).transform([&] {
        return raster;
    });
}

} // namespace kindred
