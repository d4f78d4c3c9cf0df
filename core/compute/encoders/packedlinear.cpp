#include "compute/encoders/packedlinear.h"

#include "compute/encoders/amx.h"
#include "compute/encoders/kernels.h"
#include "compute/encoders/rowmath.h"

#include <algorithm>
#include <cstring>
#include <stdexcept>

namespace kindred {
namespace {

using kernels::kTileRows;

std::int64_t roundUp(std::int64_t value, std::int64_t step)
{
    return (value + step - 1) / step * step;
}

std::int64_t pairsFor(std::int64_t inputs, Precision precision)
{
    return roundUp(inputs, 2 * (PackedLinear::usesAmx(precision) ? amx::kTile : kernels::kUnroll)) /
           2;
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
}

std::int16_t* NarrowRows::values(std::int64_t row)
{
    return m_lines.front().values.data() +
           (m_tiled ? amx::startOfRow(row, m_pairs) : 2 * m_pairs * row);
}

void NarrowRows::set(std::int64_t row, std::span<const float> values, float factor)
{
    if (m_tiled) {
        m_scales[row] = factor;
        amx::narrow(values, this->values(row));
        return;
    }
    const auto out = std::span(this->values(row), 2 * m_pairs);
    m_scales[row] = factor * rowmath::narrow(values, m_precision, out.data());
    std::ranges::fill(out.subspan(values.size()), 0);
}

void NarrowRows::setNormalised(std::int64_t row, std::span<const float> values, const float* weight,
                               const float* bias, float epsilon)
{
    if (m_tiled && values.size() % amx::kBlock == 0) {
        m_scales[row] = 1;
        amx::normalise(values, weight, bias, epsilon, this->values(row));
    } else {
        m_normalised.resize(values.size());
        rowmath::normalise(values, weight, bias, epsilon, m_normalised.data());
        set(row, m_normalised);
    }
}

void NarrowRows::setSoftmax(std::int64_t row, std::span<float> scores, std::int64_t count)
{
    if (m_tiled) {
        m_scales[row] = 1 / amx::softmax(scores.first(count), values(row));
    } else {
        set(row, scores.first(count), 1 / rowmath::softmax(scores, count));
    }
}

void NarrowRows::assign(const Rows& rows, Precision precision)
{
    shape(rows.count, rows.size, precision);
    for (std::int64_t row = 0; row < rows.count; ++row) {
        set(row, rows[row]);
    }
}

bool PackedLinear::usesAmx(Precision precision)
{
    return precision == Precision::Bf16 && amx::available();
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
    m_row.assign(2 * m_pairs, 0);
    for (std::int64_t output = 0; output < weight.count; ++output) {
        m_scales[output] = rowmath::narrow(weight[output], precision, m_row.data());
        const std::int16_t* pair = m_row.data();
        for (Line& line : std::span(m_panels).subspan(output / kPanel * m_pairs, m_pairs)) {
            std::memcpy(&line.values[2 * (output % kPanel)], pair, 2 * sizeof *pair);
            pair += 2;
        }
    }
}

void PackedLinear::packTransposed(const Rows& weight, Precision precision)
{
    shape(weight.size, weight.count, precision);
    for (std::int64_t first = 0; first < weight.size; first += kPanel) {
        rowmath::narrowColumns(weight.columns(first, kPanel), precision,
                               &m_panels[first / kPanel * m_pairs], &m_scales[first]);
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
    const std::int64_t widest = kernels::hasWideTiles() ? kernels::kWidePanels : 1;
    for (std::int64_t column = 0; column < y.size;) {
        const std::int64_t panels = column + widest * kPanel <= y.size ? widest : 1;
        const std::int64_t end = column + panels * kPanel;
        const Line* weights = &m_panels[column / kPanel * m_pairs];
        // Weights lie in main memory, so each tile fetches a part of the next while it multiplies.
        const Line* upcoming = end < y.size ? weights + panels * m_pairs
                                            : (next == nullptr ? this : next)->m_panels.data();
        for (std::int64_t row = 0; row < y.count; row += kTileRows) {
            const std::int64_t rows = std::min(kTileRows, y.count - row);
            kernels::Sums sums;
            kernels::multiply({x.first() + 2 * m_pairs * row, weights, panels, m_pairs,
                               reinterpret_cast<const char*>(upcoming) +
                                   row / kTileRows * kernels::kFetchedPerLine * panels * m_pairs},
                              m_precision, sums);
            rowmath::finish(sums, m_precision,
                            {&x.m_scales[row], &m_scales[column], &m_bias[column], finish},
                            y.rows(row, rows).columns(column, end - column));
        }
        column = end;
    }
}

void PackedLinear::activate(const NarrowRows& x, const Rows& room, NarrowRows& y,
                            const PackedLinear* next) const
{
    if (!usesAmx(m_precision)) {
        apply(x, room, Finish::Gelu, next);
        y.assign(room.columns(0, m_units), m_precision);
        return;
    }
    checkShapes(x, room);
    y.shape(room.count, m_units, m_precision);
    std::ranges::fill(y.m_scales, 1);
    amx::multiply({x.first(), x.m_scales.data(), m_panels.data(), m_pairs, m_bias.data(),
                   Finish::Gelu, (next == nullptr ? this : next)->m_panels.data(), y.values(0)},
                  room);
}

} // namespace kindred
