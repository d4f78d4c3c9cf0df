#include "encoders/vit/x86/packedlinear.h"

#include "compute/fastpaths.h"
#include "encoders/vit/x86/amx.h"
#include "encoders/vit/x86/bytemath.h"
#include "encoders/vit/x86/kernels.h"
#include "encoders/vit/x86/rowmath.h"
#include "platform/native/hardware.h"

#include <algorithm>
#include <cstring>
#include <numeric>
#include <stdexcept>

namespace kindred {
namespace {

std::int64_t roundUp(std::int64_t value, std::int64_t step)
{
    return (value + step - 1) / step * step;
}

bool inBytes(Precision precision)
{
    return kernels::usesBytes(precision) || PackedLinear::usesLibrary(precision);
}

/// A row's size in units of four bytes.
std::int64_t pairsFor(std::int64_t inputs, Precision precision)
{
    if (precision == Precision::Int8) {
        return roundUp(inputs, bytemath::kRun) / (inBytes(precision) ? 4 : 2);
    }
    return roundUp(inputs,
                   2 * (PackedLinear::usesAmx(precision) ? amx::kTile : kernels::kPairsInStep)) /
           2;
}

/// Writes `rows` in 16 bits each.
void narrow(const Rows& rows, Precision precision, std::int16_t* out, std::int64_t padded,
            float* scales)
{
    if (precision == Precision::Int8) {
        bytemath::narrow(rows, out, padded, scales);
    } else {
        rowmath::narrow(rows, precision, out, padded, scales);
    }
}

/// Calls `work` with the number of each group's first row, and the group.
template <typename Work>
void inGroups(const Rows& rows, const Work& work)
{
    for (std::int64_t top = 0; top < rows.count; top += rowmath::kGroup) {
        work(top, rows.rows(top, std::min(rowmath::kGroup, rows.count - top)));
    }
}

} // namespace

void NarrowRows::shape(std::int64_t count, std::int64_t size, Precision precision)
{
    m_precision = precision;
    m_tiled = PackedLinear::usesAmx(precision);
    m_count = count;
    m_pairs = pairsFor(size, precision);
    // A kernel reads whole tiles, and so some rows past the last.
    m_lines.resize(std::max(std::ssize(m_lines), (count + amx::kTile) * roundUp(m_pairs, 16) / 16));
    m_scales.resize(std::max(std::ssize(m_scales), count));
    m_terms.resize(std::max(std::ssize(m_terms), count + amx::kTile));
}

std::int16_t* NarrowRows::values(std::int64_t row)
{
    return m_lines.front().values.data() +
           (m_tiled ? amx::startOfRow(row, m_pairs) : 2 * m_pairs * row);
}

void NarrowRows::set(std::int64_t first, const Rows& rows)
{
    if (m_tiled) {
        for (std::int64_t row = 0; row < rows.count; ++row) {
            m_scales[first + row] = 1;
            amx::narrow(rows[row], values(first + row));
        }
        return;
    }
    inGroups(rows, [&](std::int64_t top, const Rows& group) {
        const std::int64_t row = first + top;
        if (inBytes(m_precision)) {
            bytemath::narrow(group, reinterpret_cast<std::uint8_t*>(values(row)), 4 * m_pairs,
                             &m_scales[row]);
            return;
        }
        narrow(group, m_precision, values(row), 2 * m_pairs, &m_scales[row]);
        if (kernels::usesWinograd(m_precision)) {
            kernels::sumRowTerms(values(row), m_pairs,
                                 std::span(m_terms).subspan(row, group.count));
        }
    });
}

void NarrowRows::assign(const Rows& rows, Precision precision)
{
    shape(rows.count, rows.size, precision);
    set(0, rows);
}

void NarrowRows::assignNormalized(const Rows& rows, const float* weight, const float* bias,
                                  float epsilon, Precision precision)
{
    shape(rows.count, rows.size, precision);
    if (m_tiled && rows.size % amx::kBlock == 0) {
        for (std::int64_t row = 0; row < rows.count; ++row) {
            m_scales[row] = 1;
            amx::normalize(rows[row], weight, bias, epsilon, values(row));
        }
        return;
    }
    inGroups(rows, [&](std::int64_t top, const Rows& group) {
        const Rows normalized = m_normalized.shaped(group.count, group.size);
        rowmath::normalize(group, weight, bias, epsilon, normalized);
        set(top, normalized);
    });
}

void NarrowRows::assignSoftmax(const Rows& scores, std::int64_t count, Precision precision)
{
    shape(scores.count, count, precision);
    if (m_tiled) {
        for (std::int64_t row = 0; row < scores.count; ++row) {
            m_scales[row] = 1 / amx::softmax(scores[row].first(count), values(row));
        }
        return;
    }
    inGroups(scores, [&](std::int64_t top, const Rows& group) {
        std::array<float, rowmath::kGroup> sums{};
        rowmath::softmax(group, count, sums.data());
        set(top, group.columns(0, 2 * m_pairs));
        for (std::int64_t row = 0; row < group.count; ++row) {
            m_scales[top + row] /= sums.at(row);
        }
    });
}

bool PackedLinear::usesAmx(Precision precision)
{
    return precision == Precision::Bf16 && hasAmx();
}

bool PackedLinear::usesLibrary(Precision precision)
{
    return precision == Precision::Int8 && ByteMatrix::isSupported() &&
           (hasAmx() || !kernels::usesBytes(precision) || !usesFastPath(FastPath::ByteProducts));
}

bool PackedLinear::supports(Precision precision)
{
    return precision != Precision::Fp32 && precision != Precision::Fp16 && hasAvx2();
}

void PackedLinear::shape(std::int64_t outputs, std::int64_t inputs, Precision precision)
{
    m_units = outputs;
    m_biased = false;
    outputs = roundUp(outputs, kPanel);
    m_precision = precision;
    m_pairs = pairsFor(inputs, precision);
    m_panels.assign(usesLibrary(precision) ? 0 : outputs / kPanel * m_pairs, Line{});
    m_scales.assign(outputs, 0);
    m_bias.assign(outputs, 0);
}

void PackedLinear::pack(const Rows& weight, std::span<const float> bias, Precision precision)
{
    shape(weight.count, weight.size, precision);
    std::ranges::copy(bias, m_bias.begin());
    m_biased = !bias.empty();
    if (inBytes(precision)) {
        packBytes(weight);
        return;
    }
    m_rows.resize(rowmath::kGroup * 2 * m_pairs);
    inGroups(weight, [&](std::int64_t top, const Rows& group) {
        narrow(group, precision, m_rows.data(), 2 * m_pairs, &m_scales[top]);
        for (std::int64_t row = 0; row < group.count; ++row) {
            placeRow(top + row, &m_rows[row * 2 * m_pairs]);
        }
    });
    sumTerms();
}

void PackedLinear::placeRow(std::int64_t output, const void* row)
{
    const auto* pair = static_cast<const std::byte*>(row);
    for (Line& line : std::span(m_panels).subspan(output / kPanel * m_pairs, m_pairs)) {
        std::memcpy(&line.values[2 * (output % kPanel)], pair, 4);
        pair += 4;
    }
}

void PackedLinear::packBytes(const Rows& weight)
{
    const std::int64_t inputs = 4 * m_pairs;
    std::vector<std::int16_t> values(outputs() * inputs);
    inGroups(weight, [&](std::int64_t top, const Rows& group) {
        bytemath::narrow(group, &values[top * inputs], inputs, &m_scales[top]);
    });
    m_terms.clear();
    for (auto row = values.begin(); row != values.end(); row += inputs) {
        m_terms.push_back(-bytemath::kOffset * std::accumulate(row, row + inputs, 0));
    }
    const std::vector<std::int8_t> bytes(values.begin(), values.end());
    if (usesLibrary(m_precision)) {
        m_bytes = std::make_unique<ByteMatrix>(bytes, inputs);
        return;
    }
    for (std::int64_t output = 0; output < outputs(); ++output) {
        placeRow(output, &bytes[output * inputs]);
    }
}

/// `sums` and `y` are those of the rows of `x` from `top` on.
void PackedLinear::restore(const NarrowRows& x, std::int64_t top, const Rows& sums, const Rows& y,
                           bool adds) const
{
    bytemath::restore(sums, {&x.m_scales[top], m_scales.data(), m_bias.data(), m_terms.data()}, y,
                      adds);
}

void PackedLinear::packTransposed(const Rows& weight, Precision precision)
{
    shape(weight.size, weight.count, precision);
    for (std::int64_t first = 0; first < weight.size; first += kPanel) {
        rowmath::narrowColumns(weight.columns(first, kPanel), precision,
                               &m_panels[first / kPanel * m_pairs], &m_scales[first]);
    }
    sumTerms();
}

void PackedLinear::sumTerms()
{
    m_terms.resize(outputs());
    if (kernels::usesWinograd(m_precision)) {
        kernels::sumColumnTerms(m_panels.data(), m_pairs, m_terms);
    }
}

void PackedLinear::checkShapes(const NarrowRows& x, const Rows& y) const
{
    if (x.m_pairs != m_pairs || x.m_count < y.count || y.size != outputs()) {
        throw std::invalid_argument("A layer's shape does not match its input.");
    }
}

void PackedLinear::apply(const NarrowRows& x, const Rows& y, Finish finish,
                         const PackedLinear* next) const
{
    checkShapes(x, y);
    if (usesAmx(m_precision)) {
        const bool plain =
            !m_biased && std::ranges::count(std::span(x.m_scales).first(y.count), 1.0F) == y.count;
        amx::multiply({x.first(), x.m_scales.data(), m_panels.data(), m_pairs, m_bias.data(),
                       finish, (next == nullptr ? this : next)->m_panels.data(), nullptr, plain},
                      y);
        return;
    }
    if (usesLibrary(m_precision)) {
        thread_local RowBuffer room;
        const Rows sums = finish == Finish::Add ? room.shaped(y.count, y.size) : y;
        m_bytes->multiply(x.bytes(), sums);
        restore(x, 0, sums, y, finish == Finish::Add);
    } else {
        applyPanels(x, y, finish == Finish::Add, next);
    }
    if (finish == Finish::Gelu) {
        rowmath::gelu(y);
    }
}

void PackedLinear::applyPanels(const NarrowRows& x, const Rows& y, bool adds,
                               const PackedLinear* next) const
{
    const std::int64_t widest = hasAvx512() ? kernels::kWidePanels : 1;
    for (std::int64_t column = 0; column < y.size;) {
        const std::int64_t panels = column + widest * kPanel <= y.size ? widest : 1;
        const std::int64_t end = column + panels * kPanel;
        const Line* weights = &m_panels[column / kPanel * m_pairs];
        const Line* upcoming = end < y.size ? weights + panels * m_pairs
                                            : (next == nullptr ? this : next)->m_panels.data();
        kernels::multiply({x.first(), weights, m_pairs, upcoming, x.m_scales.data(),
                           &m_scales[column], &m_bias[column], x.m_terms.data(), &m_terms[column],
                           adds},
                          m_precision, y.columns(column, end - column));
        column = end;
    }
}

void PackedLinear::activate(const NarrowRows& x, const Rows& room, NarrowRows& y,
                            const PackedLinear* next) const
{
    checkShapes(x, room);
    y.shape(room.count, m_units, m_precision);
    if (!usesAmx(m_precision)) {
        const bool bytes = usesLibrary(m_precision);
        bytes ? m_bytes->multiply(x.bytes(), room) : applyPanels(x, room, false, next);
        inGroups(room.columns(0, m_units), [&](std::int64_t top, const Rows& group) {
            if (bytes) {
                restore(x, top, group, group, false);
            }
            rowmath::gelu(group);
            y.set(top, group);
        });
        return;
    }
    std::ranges::fill(y.m_scales, 1);
    amx::multiply({x.first(), x.m_scales.data(), m_panels.data(), m_pairs, m_bias.data(),
                   Finish::Gelu, (next == nullptr ? this : next)->m_panels.data(), y.values(0)},
                  room);
}

} // namespace kindred
