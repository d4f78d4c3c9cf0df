#include "compute/encoders/kernels.h"

#ifdef __x86_64__

#include <immintrin.h>

#include <cstdlib>
#include <cstring>

// NOLINTBEGIN(portability-simd-intrinsics): the instruction choice is the point of this file.
namespace kindred::kernels {
namespace {

struct RowSums {
    __m256i low;
    __m256i high;
};

/// In assembly because, given the intrinsic, the compiler moves and spills the twelve sums.
[[gnu::target("avx2,fma")]] inline void accumulate(__m256i& sum, __m256i products)
{
    asm volatile("vpaddd %1, %0, %0" : "+x"(sum) : "x"(products));
}

[[gnu::target("avx2,fma")]] inline void accumulate(__m256& sum, __m256 a, __m256 b)
{
    asm volatile("vfmadd231ps %2, %1, %0" : "+x"(sum) : "x"(a), "x"(b));
}

/// The first or second of each pair of bf16, as floats.
[[gnu::target("avx2,fma")]] inline __m256 widened(__m256i pairs, int half)
{
    return _mm256_castsi256_ps(half == 0 ? _mm256_slli_epi32(pairs, 16)
                                         : _mm256_and_si256(pairs, _mm256_set1_epi32(-0x10000)));
}

[[gnu::target("avx2,fma")]] void multiplyAvx2(const Tile& tile, Sums& out)
{
    std::array<RowSums, kTileRows> sums{};
    const std::int64_t stride = 2 * tile.pairs;
    const auto* weights = reinterpret_cast<const __m256i*>(tile.weights);
    const std::int16_t* end = tile.rows + stride;
    const char* upcoming = tile.upcoming;
    for (const std::int16_t* pair = tile.rows; pair != end; upcoming += kFetchedPerLine * kUnroll) {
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
#pragma GCC unroll 6
    for (std::int64_t row = 0; row < kTileRows; ++row) {
        auto* target = reinterpret_cast<__m256i*>(out.rows[row].data());
        _mm256_store_si256(target, sums[row].low);
        _mm256_store_si256(target + 1, sums[row].high);
    }
}

/// For features that must match those of a CPU with bf16 instructions. It has half int16's speed.
[[gnu::target("avx2,fma")]] void multiplyWidened(const Tile& tile, std::int64_t panel, Sums& out)
{
    struct Floats {
        __m256 low;
        __m256 high;
    };
    std::array<Floats, kTileRows> sums{};
    const auto* weights = reinterpret_cast<const __m256i*>(tile.weights + panel * tile.pairs);
    for (std::int64_t pair = 0; pair < tile.pairs; ++pair, weights += 2) {
#pragma GCC unroll 2
        for (int half = 0; half < 2; ++half) {
            const __m256 low = widened(_mm256_load_si256(weights), half);
            const __m256 high = widened(_mm256_load_si256(weights + 1), half);
#pragma GCC unroll 6
            for (std::int64_t row = 0; row < kTileRows; ++row) {
                const __m256 value = widened(_mm256_broadcastd_epi32(_mm_loadu_si32(
                                                 tile.rows + 2 * (row * tile.pairs + pair))),
                                             half);
                accumulate(sums[row].low, value, low);
                accumulate(sums[row].high, value, high);
            }
            // Or the compiler would keep what it has loaded for the other half, and spill the sums.
            asm volatile("" : : : "memory");
        }
    }
#pragma GCC unroll 6
    for (std::int64_t row = 0; row < kTileRows; ++row) {
        auto* target = reinterpret_cast<__m256i*>(&out.rows[row][panel * PackedLinear::kPanel]);
        _mm256_store_si256(target, _mm256_castps_si256(sums[row].low));
        _mm256_store_si256(target + 1, _mm256_castps_si256(sums[row].high));
    }
}

/// A struct, since a vector type loses its alignment as a template's argument.
struct Wide {
    __m512i value;
};

/// Each adds two neighbouring products to each of sixteen sums. The last takes two instructions.
enum class Product : std::uint8_t { Bf16, Vnni, Int16 };

template <Product Kind, std::int64_t Panels>
[[gnu::target("avx512f,avx512bw")]] void multiplyAvx512(const Tile& tile, Sums& out)
{
    std::array<Wide, kTileRows * Panels> sums{};
    const std::int64_t pairs = tile.pairs;
    const char* upcoming = tile.upcoming;
    for (std::int64_t pair = 0; pair < pairs; ++pair, upcoming += kFetchedPerLine * Panels) {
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
        _mm512_store_si512(&out.rows[i % kTileRows][i / kTileRows * PackedLinear::kPanel],
                           sums[i].value);
    }
}

template <Product Kind>
void multiplyAs(const Tile& tile, Sums& out)
{
    if (tile.panels == kWidePanels) {
        multiplyAvx512<Kind, kWidePanels>(tile, out);
    } else {
        multiplyAvx512<Kind, 1>(tile, out);
    }
}

} // namespace

bool hasWideTiles()
{
    // NOLINTNEXTLINE(concurrency-mt-unsafe): nothing changes the environment while threads run.
    static const char* const allowed = std::getenv("KINDRED_AVX512");
    return __builtin_cpu_supports("avx512bw") && (allowed == nullptr || *allowed != '0');
}

bool hasBf16()
{
    return hasWideTiles() && __builtin_cpu_supports("avx512bf16");
}

void multiply(const Tile& tile, Precision precision, Sums& out)
{
    if (precision == Precision::Bf16 && !hasBf16()) {
        for (std::int64_t panel = 0; panel < tile.panels; ++panel) {
            multiplyWidened(tile, panel, out);
        }
    } else if (!hasWideTiles()) {
        multiplyAvx2(tile, out);
    } else if (precision == Precision::Bf16) {
        multiplyAs<Product::Bf16>(tile, out);
    } else if (__builtin_cpu_supports("avx512vnni")) {
        multiplyAs<Product::Vnni>(tile, out);
    } else {
        multiplyAs<Product::Int16>(tile, out);
    }
}

} // namespace kindred::kernels
// NOLINTEND(portability-simd-intrinsics)

#else

#include <stdexcept>

namespace kindred::kernels {

bool hasWideTiles()
{
    return false;
}

bool hasBf16()
{
    return false;
}

void multiply(const Tile&, Precision, Sums&)
{
    throw std::logic_error("Packed layers need an x86 CPU.");
}

} // namespace kindred::kernels

#endif
