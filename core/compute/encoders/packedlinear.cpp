#include "compute/encoders/packedlinear.h"

#include "compute/encoders/kernels.h"

#include <algorithm>
#include <cstring>
#include <stdexcept>

namespace kindred {

#ifdef __x86_64__

namespace {

using kernels::kTileRows;

/// The rows taken at once stay in the second-level cache while every panel passes over them.
constexpr std::int64_t kBlockBytes = 200'000;

std::int64_t roundUp(std::int64_t value, std::int64_t step)
{
    return (value + step - 1) / step * step;
}

void prefetch(const Rows& rows)
{
    for (std::int64_t row = 0; row < rows.count; ++row) {
        for (std::int64_t column = 0; column < rows.size; column += PackedLinear::kPanel) {
            __builtin_prefetch(&rows[row][column], 1, 2);
        }
    }
}

} // namespace

bool PackedLinear::supports(Precision precision)
{
    if (precision == Precision::Bf16) {
        return __builtin_cpu_supports("avx512bf16") && kernels::hasWideTiles();
    }
    return precision == Precision::Int16 && hasAvx2();
}

PackedLinear::PackedLinear(const Rows& weight, std::span<const float> bias, Precision precision)
    : m_precision(precision), m_outputs(std::ssize(bias)), m_inputs(weight.size),
      m_pairs(roundUp(m_inputs, 2 * kernels::kUnroll) / 2), m_panels(m_outputs / kPanel * m_pairs),
      m_scales(m_outputs), m_bias(bias.begin(), bias.end())
{
    if (m_outputs % kPanel != 0 || weight.count > m_outputs) {
        throw std::invalid_argument("A packed layer needs a multiple of 16 outputs.");
    }
    std::vector<std::int16_t> row(2 * m_pairs);
    for (std::int64_t output = 0; output < weight.count; ++output) {
        m_scales[output] = kernels::narrow(weight[output], precision, row.data());
        const std::span lines = std::span(m_panels).subspan(output / kPanel * m_pairs, m_pairs);
        const std::int16_t* pair = row.data();
        for (Line& line : lines) {
            std::memcpy(&line.weights[2 * (output % kPanel)], pair, 2 * sizeof *pair);
            pair += 2;
        }
    }
}

void PackedLinear::apply(const Rows& x, const Rows& y, Finish finish) const
{
    if (x.size != m_inputs || y.size != m_outputs || x.count != y.count) {
        throw std::invalid_argument("A layer's shape does not match its input.");
    }
    const std::int64_t stride = 2 * m_pairs;
    const std::int64_t blocks = x.count * stride * 2 / kBlockBytes + 1;
    const std::int64_t blockRows = roundUp((x.count + blocks - 1) / blocks, kTileRows);
    std::vector<std::int16_t> block(blockRows * stride);
    std::vector<float> rowScales(blockRows);
    const std::int64_t widest = kernels::hasWideTiles() ? kernels::kWidePanels : 1;
    for (std::int64_t top = 0; top < x.count; top += blockRows) {
        const std::int64_t count = std::min(blockRows, x.count - top);
        for (std::int64_t row = 0; row < count; ++row) {
            rowScales[row] = kernels::narrow(x[top + row], m_precision, &block[row * stride]);
        }
        for (std::int64_t column = 0; column < m_outputs;) {
            const std::int64_t panels = column + widest * kPanel <= m_outputs ? widest : 1;
            const std::int64_t end = column + panels * kPanel;
            const Line* weights = &m_panels[column / kPanel * m_pairs];
            // Weights and results lie in main memory. Each of the first eight tiles fetches an
            // eighth of the next weights, and every tile its own results, while it multiplies.
            const auto* next = reinterpret_cast<const char*>(
                end + panels * kPanel <= m_outputs ? weights + panels * m_pairs : m_panels.data());
            for (std::int64_t row = 0; row < count; row += kTileRows) {
                const std::int64_t rows = std::min(kTileRows, count - row);
                prefetch({&y[top + row][column], rows, end - column, y.stride});
                kernels::multiply({&block[row * stride], weights, panels, m_pairs,
                                   next + row / kTileRows % 8 * 8 * panels * m_pairs},
                                  m_precision,
                                  {&y[top + row][column], y.stride,
                                   std::span(rowScales).subspan(row, rows), &m_scales[column],
                                   &m_bias[column], finish});
            }
            column = end;
        }
    }
}

#else

bool PackedLinear::supports(Precision)
{
    return false;
}

PackedLinear::PackedLinear(const Rows&, std::span<const float>, Precision)
{
    throw std::logic_error("Packed layers need an x86 CPU.");
}

void PackedLinear::apply(const Rows&, const Rows&, Finish) const {}

#endif

} // namespace kindred
