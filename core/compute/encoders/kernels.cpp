#include "compute/encoders/kernels.h"

#ifdef __x86_64__

#include <immintrin.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numbers>

// NOLINTBEGIN(portability-simd-intrinsics): the instruction choice is the point of this file.
namespace kindred::kernels {
namespace {

constexpr float kRowLength = 32000;

/// One panel's sums: 32-bit integers for int16, and the bits of floats for bf16.
using Sums = std::array<std::int32_t, kTileRows * PackedLinear::kPanel>;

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

[[gnu::target("avx512f,avx512bw,avx512vl,avx512bf16")]] void roundToBf16(std::span<const float> row,
                                                                         std::int16_t* out)
{
    for (std::int64_t i = 0; i < std::ssize(row); i += 16) {
        const auto present =
            static_cast<__mmask16>((1U << std::min<std::int64_t>(16, std::ssize(row) - i)) - 1);
        const __m256bh rounded = _mm512_cvtneps_pbh(_mm512_maskz_loadu_ps(present, &row[i]));
        _mm256_mask_storeu_epi16(out + i, present, reinterpret_cast<__m256i>(rounded));
    }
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

struct RowSums {
    __m256i low;
    __m256i high;
};

/// In assembly because, given the intrinsic, the compiler moves and spills the twelve sums.
[[gnu::target("avx2,fma")]] inline void accumulate(__m256i& sum, __m256i products)
{
    asm volatile("vpaddd %1, %0, %0" : "+x"(sum) : "x"(products));
}

[[gnu::target("avx2,fma"), gnu::noinline]] void multiplyAvx2(const Tile& tile, Sums& out)
{
    std::array<RowSums, kTileRows> sums{};
    const std::int64_t stride = 2 * tile.pairs;
    const auto* weights = reinterpret_cast<const __m256i*>(tile.weights);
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

/// A struct, since a vector type loses its alignment as a template's argument.
struct Wide {
    __m512i value;
};

/// Each adds two neighbouring products to each of sixteen sums. The last takes two instructions.
enum class Product : std::uint8_t { Bf16, Vnni, Int16 };

template <Product Kind, std::int64_t Panels>
[[gnu::target("avx512f,avx512bw"), gnu::noinline]] void multiplyAvx512(const Tile& tile, Sums* out)
{
    std::array<Wide, kTileRows * Panels> sums{};
    const std::int64_t pairs = tile.pairs;
    const char* upcoming = tile.upcoming;
    for (std::int64_t pair = 0; pair < pairs; ++pair, upcoming += 8 * Panels) {
        __builtin_prefetch(upcoming, 0, 2);
        std::array<Wide, Panels> weights{};
#pragma GCC unroll 4
        for (std::int64_t panel = 0; panel < Panels; ++panel) {
            weights[panel].value = _mm512_load_si512(tile.weights + panel * pairs + pair);
        }
#pragma GCC unroll 6
        for (std::int64_t row = 0; row < kTileRows; ++row) {
            std::int32_t both = 0;
            std::memcpy(&both, tile.rows + 2 * (row * pairs + pair), sizeof both);
            const __m512i x = _mm512_set1_epi32(both);
#pragma GCC unroll 4
            for (std::int64_t panel = 0; panel < Panels; ++panel) {
                // NOLINTBEGIN(misc-const-correctness,bugprone-branch-clone): it cannot read asm.
                __m512i sum = sums[panel * kTileRows + row].value;
                if constexpr (Kind == Product::Bf16) {
                    asm("vdpbf16ps %2, %1, %0" : "+v"(sum) : "v"(x), "v"(weights[panel].value));
                } else if constexpr (Kind == Product::Vnni) {
                    asm("vpdpwssd %2, %1, %0" : "+v"(sum) : "v"(x), "v"(weights[panel].value));
                } else {
                    asm volatile("vpaddd %1, %0, %0"
                                 : "+v"(sum)
                                 : "v"(_mm512_madd_epi16(x, weights[panel].value)));
                }
                // NOLINTEND(misc-const-correctness,bugprone-branch-clone)
                sums[panel * kTileRows + row].value = sum;
            }
        }
    }
#pragma GCC unroll 24
    for (std::int64_t i = 0; i < kTileRows * Panels; ++i) {
        _mm512_storeu_si512(&out[i / kTileRows][i % kTileRows * PackedLinear::kPanel],
                            sums[i].value);
    }
}

/// `first` is the panel's first column in `target`.
template <Precision Format>
[[gnu::target("avx2,fma")]] void write(const Sums& sums, const Target& target, std::int64_t first)
{
    for (std::int64_t row = 0; row < std::ssize(target.rowScales); ++row) {
        for (std::int64_t half = 0; half < PackedLinear::kPanel; half += 8) {
            const __m256i sum = _mm256_loadu_si256(
                reinterpret_cast<const __m256i*>(&sums[row * PackedLinear::kPanel + half]));
            const std::int64_t column = first + half;
            float* y = target.y + row * target.stride + column;
            __m256 value = _mm256_loadu_ps(target.bias + column);
            if constexpr (Format == Precision::Bf16) {
                value += _mm256_castsi256_ps(sum);
            } else {
                value += _mm256_cvtepi32_ps(sum) * target.rowScales[row] *
                         _mm256_loadu_ps(target.columnScales + column);
            }
            if (target.finish == PackedLinear::Finish::Gelu) {
                value = gelu(value);
            } else if (target.finish == PackedLinear::Finish::Add) {
                value += _mm256_loadu_ps(y);
            }
            _mm256_storeu_ps(y, value);
        }
    }
}

template <Product Kind>
void multiplyAs(const Tile& tile, const Target& target)
{
    constexpr Precision kFormat = Kind == Product::Bf16 ? Precision::Bf16 : Precision::Int16;
    std::array<Sums, kWidePanels> sums;
    if (tile.panels == kWidePanels) {
        multiplyAvx512<Kind, kWidePanels>(tile, sums.data());
    } else if (hasWideTiles()) {
        multiplyAvx512<Kind, 1>(tile, sums.data());
    } else {
        multiplyAvx2(tile, sums[0]);
    }
    for (std::int64_t panel = 0; panel < tile.panels; ++panel) {
        write<kFormat>(sums[panel], target, panel * PackedLinear::kPanel);
    }
}

} // namespace

float narrow(std::span<const float> row, Precision precision, std::int16_t* out)
{
    if (precision == Precision::Int16) {
        return quantise(row, out);
    }
    roundToBf16(row, out);
    return 1;
}

bool hasWideTiles()
{
    return __builtin_cpu_supports("avx512bw");
}

void multiply(const Tile& tile, Precision precision, const Target& target)
{
    if (precision == Precision::Bf16) {
        multiplyAs<Product::Bf16>(tile, target);
    } else if (__builtin_cpu_supports("avx512vnni")) {
        multiplyAs<Product::Vnni>(tile, target);
    } else {
        multiplyAs<Product::Int16>(tile, target);
    }
}

} // namespace kindred::kernels
// NOLINTEND(portability-simd-intrinsics)

#endif
