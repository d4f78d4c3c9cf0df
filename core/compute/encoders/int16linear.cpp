#include "compute/encoders/int16linear.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <stdexcept>

#ifdef __x86_64__
#include <immintrin.h>
#endif

namespace kindred {

#ifdef __x86_64__

// NOLINTBEGIN(portability-simd-intrinsics): the instruction choice is the point of this file.
namespace {

constexpr float kRowLength = 32000;
/// Six rows of two registers, with two for weights and two for products, fill AVX2's sixteen.
constexpr std::int64_t kTileRows = 6;
/// Rows are padded with zeros to a multiple of this many pairs.
constexpr std::int64_t kUnroll = 4;
/// The rows taken at once stay in the second-level cache while every panel passes over them.
constexpr std::int64_t kBlockBytes = 200'000;

/// Writes `row` at a length of kRowLength, and returns the factor that restores it.
[[gnu::target("avx2,fma")]] float quantise(std::span<const float> row, std::int16_t* out)
{
    const float* in = row.data();
    const std::int64_t size = std::ssize(row);
    const std::int64_t body = size / 16 * 16;
    __m256 even = _mm256_setzero_ps();
    __m256 odd = _mm256_setzero_ps();
    for (std::int64_t i = 0; i < body; i += 16) {
        even += _mm256_loadu_ps(in + i) * _mm256_loadu_ps(in + i);
        odd += _mm256_loadu_ps(in + i + 8) * _mm256_loadu_ps(in + i + 8);
    }
    even += odd;
    __m128 four = _mm256_castps256_ps128(even) + _mm256_extractf128_ps(even, 1);
    four += _mm_movehl_ps(four, four);
    float squares = four[0] + four[1];
    for (std::int64_t i = body; i < size; ++i) {
        squares += in[i] * in[i];
    }
    const float length = std::sqrt(squares);
    const float factor = length > 0 ? kRowLength / length : 0;
    for (std::int64_t i = 0; i < body; i += 16) {
        const __m256i packed =
            _mm256_packs_epi32(_mm256_cvtps_epi32(_mm256_loadu_ps(in + i) * factor),
                               _mm256_cvtps_epi32(_mm256_loadu_ps(in + i + 8) * factor));
        // Packing interleaves the two registers' halves.
        _mm256_storeu_si256(reinterpret_cast<__m256i*>(out + i),
                            _mm256_permute4x64_epi64(packed, 0b11'01'10'00));
    }
    for (std::int64_t i = body; i < size; ++i) {
        out[i] = static_cast<std::int16_t>(_mm_cvtss_si32(_mm_set_ss(in[i] * factor)));
    }
    return length / kRowLength;
}

/// x Phi(x), with erfc from Abramowitz and Stegun 7.1.28 (error under 3e-7).
[[gnu::target("avx2,fma")]] inline __m256 gelu(__m256 x)
{
    const __m256 size = _mm256_andnot_ps(_mm256_set1_ps(-0.0F), x);
    const __m256 z = size * (1 / std::numbers::sqrt2_v<float>);
    __m256 p = z * 0.0000430638F + 0.0002765672F;
    p = ((((p * z + 0.0001520143F) * z + 0.0092705272F) * z + 0.0422820123F) * z + 0.0705230784F) *
            z +
        1.0F;
    p *= p;
    p *= p;
    p *= p;
    p *= p;
    return _mm256_max_ps(x, _mm256_setzero_ps()) - size * 0.5F / p;
}

struct Tile {
    const std::int16_t* rows = nullptr; ///< kTileRows rows of 2 * pairs values.
    const Int16Linear::Line* panel = nullptr;
    std::int64_t pairs = 0;
    /// Eight bytes for each pair are fetched from here, for a later tile.
    const char* upcoming = nullptr;
};

using Sums = std::array<std::int32_t, kTileRows * Int16Linear::kPanel>;

struct RowSums {
    __m256i low;
    __m256i high;
};

/// In assembly because, given the intrinsic, the compiler moves and spills the twelve sums.
[[gnu::target("avx2,fma")]] inline void accumulate(__m256i& sum, __m256i products)
{
    asm volatile("vpaddd %1, %0, %0" : "+x"(sum) : "x"(products));
}

[[gnu::target("avx2,fma"), gnu::noinline]] void multiply(const Tile& tile, Sums& out)
{
    std::array<RowSums, kTileRows> sums{};
    const std::int64_t stride = 2 * tile.pairs;
    const auto* weights = reinterpret_cast<const __m256i*>(tile.panel);
    const std::int16_t* end = tile.rows + stride;
    const char* upcoming = tile.upcoming;
    for (const std::int16_t* pair = tile.rows; pair != end; upcoming += 8 * kUnroll) {
        __builtin_prefetch(upcoming, 0, 2);
#pragma GCC unroll 4
        for (std::int64_t step = 0; step < kUnroll; ++step, pair += 2, weights += 2) {
            const __m256i low = _mm256_load_si256(weights);
            const __m256i high = _mm256_load_si256(weights + 1);
#pragma GCC unroll 6
            for (std::int64_t row = 0; row < kTileRows; ++row) {
                const __m256i value = _mm256_broadcastd_epi32(_mm_loadu_si32(pair + row * stride));
                accumulate(sums[row].low, _mm256_madd_epi16(value, low));
                accumulate(sums[row].high, _mm256_madd_epi16(value, high));
            }
        }
    }
    auto* target = reinterpret_cast<__m256i*>(out.data());
#pragma GCC unroll 6
    for (std::int64_t row = 0; row < kTileRows; ++row) {
        _mm256_storeu_si256(target + 2 * row, sums[row].low);
        _mm256_storeu_si256(target + 2 * row + 1, sums[row].high);
    }
}

/// Where one panel's results go, and what restores their scale.
struct Target {
    float* y = nullptr;
    std::int64_t stride = 0;
    std::span<const float> rowScales;
    const float* columnScales = nullptr;
    const float* bias = nullptr;
    Int16Linear::Finish finish = Int16Linear::Finish::Store;
};

[[gnu::target("avx2,fma")]] void write(const Sums& sums, const Target& target)
{
    for (std::int64_t row = 0; row < std::ssize(target.rowScales); ++row) {
        for (std::int64_t column = 0; column < Int16Linear::kPanel; column += 8) {
            const auto* sum =
                reinterpret_cast<const __m256i*>(&sums[row * Int16Linear::kPanel + column]);
            float* y = target.y + row * target.stride + column;
            __m256 value = _mm256_cvtepi32_ps(_mm256_loadu_si256(sum)) * target.rowScales[row] *
                               _mm256_loadu_ps(target.columnScales + column) +
                           _mm256_loadu_ps(target.bias + column);
            if (target.finish == Int16Linear::Finish::Gelu) {
                value = gelu(value);
            } else if (target.finish == Int16Linear::Finish::Add) {
                value += _mm256_loadu_ps(y);
            }
            _mm256_storeu_ps(y, value);
        }
    }
}

std::int64_t roundUp(std::int64_t value, std::int64_t step)
{
    return (value + step - 1) / step * step;
}

} // namespace
// NOLINTEND(portability-simd-intrinsics)

bool Int16Linear::supported()
{
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
}

Int16Linear::Int16Linear(const Rows& weight, std::span<const float> bias)
    : m_outputs(std::ssize(bias)), m_inputs(weight.size),
      m_pairs(roundUp(m_inputs, 2 * kUnroll) / 2), m_panels(m_outputs / kPanel * m_pairs),
      m_scales(m_outputs), m_bias(bias.begin(), bias.end())
{
    if (m_outputs % kPanel != 0 || weight.count > m_outputs) {
        throw std::invalid_argument("An int16 layer needs a multiple of 16 outputs.");
    }
    std::vector<std::int16_t> row(2 * m_pairs);
    for (std::int64_t output = 0; output < weight.count; ++output) {
        m_scales[output] = quantise(weight[output], row.data());
        for (std::int64_t pair = 0; pair < m_pairs; ++pair) {
            Line& line = m_panels[output / kPanel * m_pairs + pair];
            std::copy_n(&row[2 * pair], 2, &line.weights[2 * (output % kPanel)]);
        }
    }
}

void Int16Linear::apply(const Rows& x, const Rows& y, Finish finish) const
{
    if (x.size != m_inputs || y.size != m_outputs || x.count != y.count) {
        throw std::invalid_argument("A layer's shape does not match its input.");
    }
    const std::int64_t stride = 2 * m_pairs;
    const std::int64_t blocks = x.count * stride * 2 / kBlockBytes + 1;
    const std::int64_t blockRows = roundUp((x.count + blocks - 1) / blocks, kTileRows);
    std::vector<std::int16_t> block(blockRows * stride);
    std::vector<float> rowScales(blockRows);
    Sums sums{};
    for (std::int64_t top = 0; top < x.count; top += blockRows) {
        const std::int64_t count = std::min(blockRows, x.count - top);
        for (std::int64_t row = 0; row < count; ++row) {
            rowScales[row] = quantise(x[top + row], &block[row * stride]);
        }
        for (std::int64_t column = 0; column < m_outputs; column += kPanel) {
            const Line* panel = &m_panels[column / kPanel * m_pairs];
            // Weights and results lie in main memory. Each of the first eight tiles fetches an
            // eighth of the next panel, and every tile its own results, while it multiplies.
            const auto* next = reinterpret_cast<const char*>(
                column + kPanel < m_outputs ? panel + m_pairs : m_panels.data());
            for (std::int64_t row = 0; row < count; row += kTileRows) {
                const std::int64_t rows = std::min(kTileRows, count - row);
                for (std::int64_t i = 0; i < rows; ++i) {
                    __builtin_prefetch(&y[top + row + i][column], 1, 2);
                }
                multiply({&block[row * stride], panel, m_pairs,
                          next + row / kTileRows % 8 * 8 * m_pairs},
                         sums);
                write(sums,
                      {&y[top + row][column], y.stride, std::span(rowScales).subspan(row, rows),
                       &m_scales[column], &m_bias[column], finish});
            }
        }
    }
}

#else

bool Int16Linear::supported()
{
    return false;
}

Int16Linear::Int16Linear(const Rows&, std::span<const float>)
{
    throw std::logic_error("int16 layers need a CPU with AVX2.");
}

void Int16Linear::apply(const Rows&, const Rows&, Finish) const {}

#endif

} // namespace kindred
