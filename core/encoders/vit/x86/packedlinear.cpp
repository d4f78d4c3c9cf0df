#include "encoders/vit/x86/packedlinear.h"

#include "encoders/vit/x86/amx.h"
#include "encoders/vit/x86/kernels.h"
#include "encoders/vit/x86/rowmath.h"
#include "platform/native/hardware.h"

#include <algorithm>
#include <cstring>
#include <stdexcept>

namespace kindred {
namespace {

std::int64_t roundUp(std::int64_t value, std::int64_t step)
{
    return (value + step - 1) / step * step;
}

std::int64_t pairsFor(std::int64_t inputs, Precision precision)
{
    return roundUp(inputs,
                   2 * (PackedLinear::usesAmx(precision) ? amx::kTile : kernels::kPairsInStep)) /
           2;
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

Rows RowBuffer::shaped(std::int64_t count, std::int64_t size)
{
    // An odd number of lines keeps a column from falling into a few sets of the cache.
    const std::int64_t lines = roundUp(size, 16) / 16 / 2 * 2 + 1;
    m_lines.resize(std::max(std::ssize(m_lines), count * lines));
    return {m_lines.front().values.data(), count, size, 16 * lines};
}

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
        rowmath::narrow(group, m_precision, values(row), 2 * m_pairs, &m_scales[row]);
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

bool PackedLinear::supports(Precision precision)
{
    return (precision == Precision::Bf16 || precision == Precision::Int16) && hasAvx2();
}

void PackedLinear::shape(std::int64_t outputs, std::int64_t inputs, Precision precision)
{
    m_units = outputs;
    m_biased = false;
    outputs = roundUp(outputs, kPanel);
    m_precision = precision;
    m_pairs = pairsFor(inputs, precision);
    m_panels.resize(outputs / kPanel * m_pairs);
    std::memset(m_panels.data(), 0, m_panels.size() * sizeof(Line));
    m_scales.assign(outputs, 0);
    m_bias.assign(outputs, 0);
}

void PackedLinear::pack(const Rows& weight, std::span<const float> bias, Precision precision)
{
    shape(weight.count, weight.size, precision);
    std::ranges::copy(bias, m_bias.begin());
    m_biased = !bias.empty();
    m_rows.resize(rowmath::kGroup * 2 * m_pairs);
    inGroups(weight, [&](std::int64_t top, const Rows& group) {
        rowmath::narrow(group, precision, m_rows.data(), 2 * m_pairs, &m_scales[top]);
        const std::int16_t* pair = m_rows.data();
        for (std::int64_t output = top; output < top + group.count; ++output) {
            for (Line& line : std::span(m_panels).subspan(output / kPanel * m_pairs, m_pairs)) {
                std::memcpy(&line.values[2 * (output % kPanel)], pair, 2 * sizeof *pair);
                pair += 2;
            }
        }
    });
    sumTerms();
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
    const std::int64_t widest = hasAvx512() ? kernels::kWidePanels : 1;
    for (std::int64_t column = 0; column < y.size;) {
        const std::int64_t panels = column + widest * kPanel <= y.size ? widest : 1;
        const std::int64_t end = column + panels * kPanel;
        const Line* weights = &m_panels[column / kPanel * m_pairs];
        const Line* upcoming = end < y.size ? weights + panels * m_pairs
                                            : (next == nullptr ? this : next)->m_panels.data();
        kernels::multiply({x.first(), weights, m_pairs, upcoming, x.m_scales.data(),
                           &m_scales[column], &m_bias[column], x.m_terms.data(), &m_terms[column],
                           finish == Finish::Add},
                          m_precision, y.columns(column, end - column));
        column = end;
    }
    if (finish == Finish::Gelu) {
        rowmath::gelu(y);
    }
}

void PackedLinear::activate(const NarrowRows& x, const Rows& room, NarrowRows& y,
                            const PackedLinear* next) const
{
    checkShapes(x, room);
    y.shape(room.count, m_units, m_precision);
    if (!usesAmx(m_precision)) {
        apply(x, room, Finish::Store, next);
        inGroups(room.columns(0, m_units), [&](std::int64_t top, const Rows& group) {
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
