#include "dataset/decoding/jpegskim.h"

#include <QScopeGuard>
#include <QtEndian>

#include <cstdio>

#include <jpeglib.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <stdexcept>

namespace kindred {
namespace {

constexpr unsigned kWindow = 12;
constexpr unsigned kLongestCode = 16;
constexpr unsigned kCoefficients = 64;
/// More than a unit of ten blocks can read, so that the end need be watched only between units.
constexpr qsizetype kPadding = 4096;

void require(bool condition)
{
    if (!condition) {
        throw std::domain_error("not a plain JPEG");
    }
}

/// A scan's data without its stuffed bytes, and where each restart interval ends.
struct ScanData {
    QByteArray bytes;
    std::vector<qsizetype> ends;

    explicit ScanData(QByteArrayView rest)
    {
        bytes.reserve(rest.size() + kPadding);
        for (uchar marker = 0; marker != JPEG_EOI;) {
            const qsizetype at = rest.indexOf('\xFF');
            require(at >= 0 && at + 1 < rest.size());
            marker = rest[at + 1];
            bytes += rest.first(marker == 0 ? at + 1 : at);
            rest.slice(at + 2);
            if (marker != 0) {
                require(marker == JPEG_EOI || marker == JPEG_RST0 + ends.size() % 8);
                ends.push_back(bytes.size());
            }
        }
        bytes.append(kPadding, 0);
    }
};

class Bits {
public:
    explicit Bits(const char* start) : m_next(start) {}

    /// Makes at least 56 bits ready, which is enough for a code and its value.
    void refill()
    {
        m_bits |= qFromBigEndian<quint64>(m_next) >> m_count;
        m_next += (63 - m_count) / 8;
        m_count |= 56U;
    }

    unsigned peek(unsigned count) const { return m_bits >> 1U >> (63 - count); }
    void drop(unsigned count)
    {
        m_bits <<= count;
        m_count -= count;
    }

    /// A signed value of `size` bits.
    int value(unsigned size)
    {
        const auto bits = static_cast<int>(peek(size));
        drop(size);
        const auto range = static_cast<int>(1U << size);
        return 2 * bits < range ? bits - range + 1 : bits;
    }

    /// Just past the last byte of which any has been used.
    const char* position() const { return m_next - m_count / 8; }

private:
    const char* m_next;
    quint64 m_bits = 0;
    unsigned m_count = 0;
};

/// A Huffman table, which libjpeg has checked.
class Code {
public:
    /// So many zeros, and then a value of `size` bits.
    struct Symbol {
        quint8 length = 0;
        quint8 zeros = 0;
        quint8 size = 0;

        bool endsBlock() const { return size == 0 && zeros != 15; }
    };

    /// All the symbols whose codes lie in a window.
    struct alignas(4) Stretch {
        quint8 bits = 0;
        quint8 coefficients = 0;
        bool endsBlock = false;
    };

    explicit Code(const JHUFF_TBL& table)
    {
        const UINT8* value = table.huffval;
        for (unsigned length = 1; length <= kLongestCode; ++length) {
            for (const UINT8* end = value + table.bits[length]; value != end; ++value) {
                m_long.insert(m_long.end(), 1U << (kLongestCode - length),
                              {static_cast<quint8>(length), static_cast<quint8>(*value / 16),
                               static_cast<quint8>(*value % 16)});
            }
        }
        m_long.resize(1U << kLongestCode);
        for (unsigned window = 0; window < m_short.size(); ++window) {
            m_short[window] = m_long[window << (kLongestCode - kWindow)];
        }
        for (unsigned window = 0; window < m_short.size(); ++window) {
            m_stretches[window] = stretchIn(window);
        }
    }

    Symbol read(Bits& bits) const
    {
        Symbol symbol = m_short[bits.peek(kWindow)];
        if (symbol.length == 0 || symbol.length > kWindow) {
            symbol = m_long[bits.peek(kLongestCode)];
            require(symbol.length > 0);
        }
        bits.drop(symbol.length);
        return symbol;
    }

    const Stretch& stretch(const Bits& bits) const { return m_stretches[bits.peek(kWindow)]; }

private:
    Stretch stretchIn(unsigned window) const
    {
        Stretch stretch;
        while (!stretch.endsBlock && stretch.bits < kWindow) {
            const Symbol symbol = m_short[(window << stretch.bits) % m_short.size()];
            if (symbol.length == 0 || stretch.bits + symbol.length > int{kWindow}) {
                break;
            }
            stretch.bits += symbol.length + symbol.size;
            stretch.endsBlock = symbol.endsBlock();
            stretch.coefficients += stretch.endsBlock ? 0 : symbol.zeros + 1;
        }
        // Where not even one fits, this sends the caller to `read`.
        stretch.coefficients = stretch.bits == 0 ? kCoefficients : stretch.coefficients;
        return stretch;
    }

    /// By the next bits.
    std::vector<Symbol> m_long;
    std::array<Symbol, 1U << kWindow> m_short;
    std::array<Stretch, 1U << kWindow> m_stretches;
};

/// The mean of the cosine of this frequency over the first half of a block, with its scale.
float halfMean(int frequency)
{
    const float angle = static_cast<float>(frequency) * std::numbers::pi_v<float> / 2;
    return frequency == 0 ? std::numbers::sqrt2_v<float> / 4 : std::sin(angle) / angle / 2;
}

/// One color component. A block gives one pixel, or two either way where the component is stored
/// at half the resolution.
class Plane {
public:
    Plane(const jpeg_decompress_struct& jpeg, const jpeg_component_info& component)
        : m_first(*jpeg.dc_huff_tbl_ptrs[component.dc_tbl_no]),
          m_others(*jpeg.ac_huff_tbl_ptrs[component.ac_tbl_no]),
          m_wide(jpeg.max_h_samp_factor / component.h_samp_factor),
          m_high(jpeg.max_v_samp_factor / component.v_samp_factor),
          m_stride(qsizetype{jpeg.MCUs_per_row} * jpeg.max_h_samp_factor),
          m_pixels(m_stride * jpeg.MCU_rows_in_scan * jpeg.max_v_samp_factor)
    {
        for (int diagonal = 0, k = 0; diagonal < 15; ++diagonal) {
            for (int step = std::max(0, diagonal - 7); step <= std::min(diagonal, 7); ++step, ++k) {
                const int down = diagonal % 2 == 0 ? diagonal - step : step;
                const int across = diagonal - down;
                const bool shows = (across == 0 || m_wide > 1) && (down == 0 || m_high > 1);
                const auto quantum =
                    static_cast<float>(component.quant_table->quantval[8 * down + across]);
                m_terms.at(k) = {shows ? quantum * halfMean(across) * halfMean(down) : 0,
                                 across % 2 + down % 2 * 2};
            }
        }
    }

    void restart() { m_level = 0; }
    float at(qsizetype x, qsizetype y) const { return m_pixels[y * m_stride + x]; }

    void readBlock(Bits& bits, qsizetype column, qsizetype row)
    {
        bits.refill();
        m_level += bits.value(m_first.read(bits).size);
        // The mean, and what the left half, the top half, and the two corners between them add.
        std::array<float, 4> sums{static_cast<float>(m_level) * m_terms[0].weight};
        if (m_wide * m_high == 1) {
            passOver(bits);
        } else {
            addUp(bits, sums);
        }
        float* out = &m_pixels[row * m_high * m_stride + column * m_wide];
        for (int y = 0; y < m_high; ++y, out += m_stride) {
            const float top = y == 0 ? 1 : -1;
            const float left = sums[1] + top * sums[3];
            out[m_wide - 1] = sums[0] + top * sums[2] - left;
            out[0] = sums[0] + top * sums[2] + left;
        }
    }

private:
    struct Term {
        float weight = 0;
        int sum = 0;
    };

    void passOver(Bits& bits) const
    {
        for (unsigned k = 1; k < kCoefficients;) {
            // No step uses more than 31 bits, so a window is left and need not wait for the refill.
            const auto& stretch = m_others.stretch(bits);
            bits.refill();
            // A full block has no symbol for its end, so a stretch must not run on into the next.
            if (k + stretch.coefficients < kCoefficients) {
                bits.drop(stretch.bits);
                k += stretch.endsBlock ? kCoefficients : stretch.coefficients;
            } else {
                const Code::Symbol symbol = m_others.read(bits);
                bits.drop(symbol.size);
                k += symbol.endsBlock() ? kCoefficients : symbol.zeros + 1;
            }
        }
    }

    void addUp(Bits& bits, std::array<float, 4>& sums) const
    {
        for (unsigned k = 1; k < kCoefficients; ++k) {
            bits.refill();
            const Code::Symbol symbol = m_others.read(bits);
            if (symbol.endsBlock()) {
                return;
            }
            k += symbol.zeros;
            require(k < kCoefficients);
            sums[m_terms[k].sum] += static_cast<float>(bits.value(symbol.size)) * m_terms[k].weight;
        }
    }

    Code m_first;
    Code m_others;
    int m_wide;
    int m_high;
    qsizetype m_stride;
    std::vector<float> m_pixels;
    /// In the order in which coefficients are stored.
    std::array<Term, kCoefficients> m_terms;
    qint64 m_level = 0;
};

[[gnu::flatten]] void readScan(const jpeg_decompress_struct& jpeg, const ScanData& data,
                               std::vector<Plane>& planes)
{
    const qsizetype units = qsizetype{jpeg.MCUs_per_row} * jpeg.MCU_rows_in_scan;
    const qsizetype interval = jpeg.restart_interval == 0 ? units : jpeg.restart_interval;
    require(std::ssize(data.ends) == (units + interval - 1) / interval);
    for (qsizetype part = 0; part < std::ssize(data.ends); ++part) {
        Bits bits(data.bytes.data() + (part == 0 ? 0 : data.ends[part - 1]));
        const char* end = data.bytes.data() + data.ends[part];
        std::ranges::for_each(planes, &Plane::restart);
        for (qsizetype unit = part * interval; unit < std::min(units, (part + 1) * interval);
             ++unit) {
            const auto [row, column] =
                std::div(static_cast<int>(unit), static_cast<int>(jpeg.MCUs_per_row));
            for (int index = 0; index < 3; ++index) {
                const int wide = jpeg.cur_comp_info[index]->MCU_width;
                const int high = jpeg.cur_comp_info[index]->MCU_height;
                for (int y = 0; y < high; ++y) {
                    for (int x = 0; x < wide; ++x) {
                        planes[index].readBlock(bits, column * wide + x, row * high + y);
                    }
                }
            }
            require(bits.position() <= end);
        }
        require(bits.position() == end);
    }
}

RgbImage toRgb(const std::vector<Plane>& planes, int width, int height)
{
    RgbImage image{width, height, std::vector<std::uint8_t>(3UL * width * height)};
    std::uint8_t* out = image.pixels.data();
    for (int y = 0; y < height; ++y) {
        for (int x = 0; x < width; ++x) {
            const float luma = planes[0].at(x, y) + 128.5F;
            const float blue = planes[1].at(x, y);
            const float red = planes[2].at(x, y);
            for (const float value :
                 {luma + 1.402F * red, luma - 0.344136F * blue - 0.714136F * red,
                  luma + 1.772F * blue}) {
                *out++ = static_cast<std::uint8_t>(std::clamp(value, 0.0F, 255.0F));
            }
        }
    }
    return image;
}

RgbImage skimOrThrow(QByteArrayView bytes)
{
    jpeg_error_mgr errors{};
    jpeg_decompress_struct jpeg{};
    jpeg.err = jpeg_std_error(&errors);
    errors.error_exit = [](j_common_ptr) { require(false); };
    errors.emit_message = [](j_common_ptr, int level) { require(level >= 0); };
    jpeg_create_decompress(&jpeg);
    const auto destroy = qScopeGuard([&] { jpeg_destroy_decompress(&jpeg); });
    jpeg_mem_src(&jpeg, reinterpret_cast<const uchar*>(bytes.data()), bytes.size());
    jpeg_read_header(&jpeg, TRUE);
    require(jpeg.jpeg_color_space == JCS_YCbCr && jpeg.data_precision == 8 &&
            jpeg.comps_in_scan == 3 && jpeg.progressive_mode == FALSE && jpeg.arith_code == FALSE &&
            jpeg.Ss == 0 && jpeg.Se == 63 &&
            std::max(jpeg.max_h_samp_factor, jpeg.max_v_samp_factor) <= 2);
    // This checks the tables and lays out the scan, and reads none of it.
    jpeg_start_decompress(&jpeg);
    std::vector<Plane> planes;
    planes.reserve(3);
    for (int index = 0; index < 3; ++index) {
        require(jpeg.cur_comp_info[index]->component_index == index);
        planes.emplace_back(jpeg, *jpeg.cur_comp_info[index]);
    }
    readScan(jpeg, ScanData(bytes.last(static_cast<qsizetype>(jpeg.src->bytes_in_buffer))), planes);
    return toRgb(planes, static_cast<int>(jpeg.image_width + 4) / 8,
                 static_cast<int>(jpeg.image_height + 4) / 8);
}

} // namespace

std::optional<RgbImage> skimJpeg(QByteArrayView bytes)
{
    try {
        return skimOrThrow(bytes);
    } catch (const std::domain_error&) {
        return std::nullopt;
    }
}

} // namespace kindred
