#include "support/tiffs.h"

#include "support/pictures.h"

#include <cmath>

namespace kindred::test {
namespace {

constexpr int kRowsInStrip = 16;

template <typename T>
QByteArray bytesOf(T value)
{
    return QByteArrayView(std::as_bytes(std::span(&value, 1))).toByteArray();
}

struct Field {
    quint16 type = 0;
    qsizetype count = 0;
    QByteArray values{};

    template <typename T>
    static Field of(const QList<T>& numbers)
    {
        Field field{sizeof(T) == 2 ? quint16{3} : quint16{4}, numbers.size()};
        for (const T number : numbers) {
            field.values += bytesOf(number);
        }
        return field;
    }

    static Field ofShorts(int value, int count = 1)
    {
        return of(QList<quint16>(count, static_cast<quint16>(value)));
    }
};

QByteArray packed(const QByteArray& samples, QSize size, TiffLayout::Packing packing)
{
    if (packing == TiffLayout::Packing::Jpeg) {
        return saved(QImage(reinterpret_cast<const uchar*>(samples.data()), size.width(),
                            size.height(), qsizetype{3} * size.width(), QImage::Format_RGB888),
                     ".jpg[Q=95,keep=none]");
    }
    // Qt puts the length in front of zlib's stream.
    return packing == TiffLayout::Packing::None ? samples : qCompress(samples).sliced(4);
}

QByteArray samplesIn(const QRect& area, QSize size, int firstBand, int bands,
                     const SampleAt& sampleAt, const TiffLayout& layout)
{
    QByteArray bytes;
    for (int i = 0; i < area.width() * area.height() * bands; ++i) {
        const double value = sampleAt(
            firstBand + i % bands, std::min(area.x() + i / bands % area.width(), size.width() - 1),
            std::min(area.y() + i / bands / area.width(), size.height() - 1));
        bytes += layout.type == TiffLayout::Type::Float
                     ? bytesOf(static_cast<float>(value))
                     : bytesOf(std::llround(value)).first(layout.bits / 8);
    }
    return bytes;
}

QByteArrayList chunksOf(QSize size, QSize chunk, int bands, const SampleAt& sampleAt,
                        const TiffLayout& layout)
{
    QByteArrayList chunks;
    for (int plane = 0; plane < (layout.planar ? bands : 1); ++plane) {
        for (int y = 0; y < size.height(); y += chunk.height()) {
            for (int x = 0; x < size.width(); x += chunk.width()) {
                const QRect whole({x, y}, chunk);
                const QRect area = layout.tile > 0 ? whole : whole & QRect({}, size);
                chunks << packed(
                    samplesIn(area, size, plane, layout.planar ? 1 : bands, sampleAt, layout),
                    area.size(), layout.packing);
            }
        }
    }
    return chunks;
}

QByteArray headerOf(const std::map<quint16, Field>& fields)
{
    QByteArray header = "II" + bytesOf<quint16>(42) + bytesOf<quint32>(8) +
                        bytesOf(static_cast<quint16>(fields.size()));
    QByteArray longValues;
    for (const auto& [tag, field] : fields) {
        header += bytesOf(tag) + bytesOf(field.type) + bytesOf(static_cast<quint32>(field.count));
        if (field.values.size() > 4) {
            header += bytesOf(static_cast<quint32>(14 + 12 * fields.size() + longValues.size()));
            longValues += field.values;
        } else {
            header += field.values.leftJustified(4, 0);
        }
    }
    return header + bytesOf<quint32>(0) + longValues;
}

int photometricOf(int bands, const TiffLayout& layout)
{
    if (bands < 3) {
        return layout.whiteIsZero ? 0 : 1;
    }
    return layout.packing == TiffLayout::Packing::Jpeg ? 6 : 2;
}

} // namespace

SampleAt samplesOf(const QImage& image, double low, double high)
{
    return [=](int band, int x, int y) {
        const QRgb color = image.pixel(x, y);
        const std::array values{qRed(color), qGreen(color), qBlue(color), x / 8 % 2 * 255};
        return low + (high - low) * values.at(std::min(band, 3)) / 255;
    };
}

QByteArray tiffOf(QSize size, int bands, const SampleAt& sampleAt, const TiffLayout& layout)
{
    const bool tiled = layout.tile > 0;
    const bool jpeg = layout.packing == TiffLayout::Packing::Jpeg;
    const QSize chunk = tiled ? QSize(layout.tile, layout.tile)
                              : QSize(size.width(), jpeg ? size.height() : kRowsInStrip);
    const QByteArrayList chunks = chunksOf(size, chunk, bands, sampleAt, layout);
    QList<quint32> sizes;
    std::ranges::transform(chunks, std::back_inserter(sizes), &QByteArray::size);
    const quint16 offsetsTag = tiled ? 324 : 273;
    std::map<quint16, Field> fields{{256, Field::ofShorts(size.width())},
                                    {257, Field::ofShorts(size.height())},
                                    {258, Field::ofShorts(layout.bits, bands)},
                                    {259, Field::ofShorts(std::to_underlying(layout.packing))},
                                    {262, Field::ofShorts(photometricOf(bands, layout))},
                                    {277, Field::ofShorts(bands)},
                                    {284, Field::ofShorts(layout.planar ? 2 : 1)},
                                    {339, Field::ofShorts(std::to_underlying(layout.type), bands)},
                                    {tiled ? 323 : 278, Field::ofShorts(chunk.height())},
                                    {offsetsTag, Field::of(sizes)},
                                    {tiled ? 325 : 279, Field::of(sizes)}};
    if (tiled) {
        fields[322] = Field::ofShorts(chunk.width());
    }
    if (jpeg) {
        fields[530] = Field::ofShorts(1, 2);
    }
    if (const int extra = bands - (bands < 3 ? 1 : 3); extra > 0) {
        fields[338] = Field::ofShorts(layout.alpha ? 2 : 0, extra);
    }
    if (!layout.profile.isEmpty()) {
        fields[34675] = {7, layout.profile.size(), layout.profile};
    }
    QList<quint32> offsets(sizes.size());
    std::exclusive_scan(sizes.begin(), sizes.end(), offsets.begin(),
                        static_cast<quint32>(headerOf(fields).size()));
    fields[offsetsTag] = Field::of(offsets);
    return headerOf(fields) + chunks.join();
}

} // namespace kindred::test
