#include "encoders/vit/x86/kernels.h"

#include "platform/native/hardware.h"

#ifdef __x86_64__

#include <immintrin.h>

#include <algorithm>

// NOLINTBEGIN(portability-simd-intrinsics): the instruction choice is the point of this file.
namespace kindred::kernels {
namespace {

constexpr std::int64_t kPanel = PackedLinear::kPanel;
constexpr std::int64_t kUnroll = 4;
constexpr std::int64_t kTileRows = 6;
/// It needs more registers for its factors.
constexpr std::int64_t kWinogradRows = 5;
/// In bytes. So 32 tiles, which an image has at the least, fetch as much as each of them reads.
constexpr std::int64_t kFetchedPerLine = 2;

/// Where this tile begins to fetch for the next strip.
const char* shareOfUpcoming(const Strip& strip, std::int64_t tile, std::int64_t panels)
{
    return reinterpret_cast<const char*>(strip.upcoming) +
           tile * kFetchedPerLine * panels * strip.pairs;
}

struct RowSums {
    __m256i low;
    __m256i high;
};

struct RowFloats {
    __m256 low;
    __m256 high;
};

/// Scales one panel's sums for a row, and writes them to `y`.
[[gnu::target("avx2,fma")]] inline void finish(const RowFloats& sums, const Strip& strip,
                                               std::int64_t row, std::int64_t panel, const Rows& y)
{
#pragma GCC unroll 2
    for (std::int64_t half = 0; half < 2; ++half) {
        const std::int64_t column = panel * kPanel + 8 * half;
        float* out = &y[row][column];
        const __m256 value = _mm256_fmadd_ps(
            (half == 0 ? sums.low : sums.high) * strip.rowScales[row],
            _mm256_loadu_ps(strip.columnScales + column), _mm256_loadu_ps(strip.bias + column));
        _mm256_storeu_ps(out, strip.adds ? _mm256_loadu_ps(out) + value : value);
    }
}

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

[[gnu::target("avx2,fma")]] void multiplyAvx2(const Strip& strip, std::int64_t top, const Rows& y)
{
    std::array<RowSums, kTileRows> sums{};
    const std::int64_t stride = 2 * strip.pairs;
    const auto* weights = reinterpret_cast<const __m256i*>(strip.weights);
    const std::int16_t* end = strip.rows + (top + 1) * stride;
    const char* upcoming = shareOfUpcoming(strip, top / kTileRows, 1);
    for (const std::int16_t* pair = end - stride; pair != end;
         upcoming += kFetchedPerLine * kUnroll) {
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
        if (top + row < y.count) {
            finish({_mm256_cvtepi32_ps(sums[row].low), _mm256_cvtepi32_ps(sums[row].high)}, strip,
                   top + row, 0, y);
        }
    }
}

/// For features that must match those of a CPU with bf16 instructions. It has half int16's speed.
[[gnu::target("avx2,fma")]] void multiplyWidened(const Strip& strip, std::int64_t top,
                                                 std::int64_t panel, const Rows& y)
{
    std::array<RowFloats, kTileRows> sums{};
    const std::int64_t pairs = strip.pairs;
    const std::int16_t* rows = strip.rows + 2 * top * pairs;
    const auto* weights = reinterpret_cast<const __m256i*>(strip.weights + panel * pairs);
    for (std::int64_t pair = 0; pair < pairs; ++pair, weights += 2) {
#pragma GCC unroll 2
        for (int half = 0; half < 2; ++half) {
            const __m256 low = widened(_mm256_load_si256(weights), half);
            const __m256 high = widened(_mm256_load_si256(weights + 1), half);
#pragma GCC unroll 6
            for (std::int64_t row = 0; row < kTileRows; ++row) {
                const __m256 value = widened(
                    _mm256_broadcastd_epi32(_mm_loadu_si32(rows + 2 * (row * pairs + pair))), half);
                accumulate(sums[row].low, value, low);
                accumulate(sums[row].high, value, high);
            }
            // Or the compiler would keep what it has loaded for the other half, and spill the sums.
            asm volatile("" : : : "memory");
        }
    }
#pragma GCC unroll 6
    for (std::int64_t row = 0; row < kTileRows; ++row) {
        if (top + row < y.count) {
            finish(sums[row], strip, top + row, panel, y);
        }
    }
}

/// A struct, since a vector type loses its alignment as a template's argument.
struct Wide {
    __m512i value;
};

/// Each adds two neighboring products to each of sixteen sums, or four of `Bytes`. `Int16` takes
/// two instructions.
enum class Product : std::uint8_t { Bf16, Vnni, Int16, Bytes };

// NOLINTBEGIN(misc-const-correctness,bugprone-branch-clone): it cannot read asm.
template <Product Kind>
[[gnu::target("avx512f,avx512bw")]] inline void accumulate(Wide& total, __m512i x, __m512i weights)
{
    __m512i sum = total.value;
    if constexpr (Kind == Product::Bf16) {
        asm volatile("vdpbf16ps %2, %1, %0" : "+v"(sum) : "v"(x), "v"(weights));
    } else if constexpr (Kind == Product::Bytes) {
        asm volatile("vpdpbusd %2, %1, %0" : "+v"(sum) : "v"(x), "v"(weights));
    } else if constexpr (Kind == Product::Vnni) {
        asm volatile("vpdpwssd %2, %1, %0" : "+v"(sum) : "v"(x), "v"(weights));
    } else {
        asm volatile("vpaddd %1, %0, %0" : "+v"(sum) : "v"(_mm512_madd_epi16(x, weights)));
    }
    total.value = sum;
}
// NOLINTEND(misc-const-correctness,bugprone-branch-clone)

[[gnu::target("avx512f,avx512bw")]] inline __m512i inEveryLane(const std::int16_t* pair)
{
    return _mm512_set1_epi32(_mm_cvtsi128_si32(_mm_loadu_si32(pair)));
}

/// `sums` has those of each row's panels in turn.
template <Product Kind, std::int64_t Panels, std::size_t Count>
[[gnu::target("avx512f,avx512bw"), gnu::always_inline]] inline void
finish(const std::array<Wide, Count>& sums, const Strip strip, std::int64_t top, const Rows y)
{
#pragma GCC unroll 24
    for (std::int64_t i = 0; i < std::int64_t{Count}; ++i) {
        const std::int64_t row = top + i / Panels;
        const std::int64_t column = i % Panels * kPanel;
        if (row < y.count) {
            float* out = &y[row][column];
            const __m512 sum = Kind == Product::Bf16
                                   ? _mm512_castsi512_ps(sums[i].value)
                                   : _mm512_maskz_cvtepi32_ps(0xFFFF, sums[i].value);
            const __m512 value = _mm512_fmadd_ps(sum * strip.rowScales[row],
                                                 _mm512_loadu_ps(strip.columnScales + column),
                                                 _mm512_loadu_ps(strip.bias + column));
            _mm512_storeu_ps(out, strip.adds ? _mm512_loadu_ps(out) + value : value);
        }
    }
}

template <Product Kind, std::int64_t Panels>
[[gnu::target("avx512f,avx512bw")]] void multiplyAvx512(const Strip& strip, const Rows& y)
{
    const std::int64_t pairs = strip.pairs;
    for (std::int64_t top = 0; top < y.count; top += kTileRows) {
        std::array<Wide, kTileRows * Panels> sums{};
        if constexpr (Kind == Product::Bytes) {
#pragma GCC unroll 24
            for (std::int64_t i = 0; i < kTileRows * Panels; ++i) {
                sums[i].value = _mm512_loadu_si512(strip.columnTerms + i % Panels * kPanel);
            }
        }
        const std::int16_t* rows = strip.rows + 2 * top * pairs;
        const PackedLinear::Line* lines = strip.weights;
        const char* upcoming = shareOfUpcoming(strip, top / kTileRows, Panels);
        for (std::int64_t pair = 0; pair < pairs; ++pair, upcoming += kFetchedPerLine * Panels) {
            __builtin_prefetch(upcoming, 0, 2);
            std::array<Wide, Panels> weights{};
#pragma GCC unroll 4
            for (std::int64_t panel = 0; panel < Panels; ++panel) {
                weights[panel].value = _mm512_load_si512(lines + panel * pairs + pair);
            }
#pragma GCC unroll 6
            for (std::int64_t row = 0; row < kTileRows; ++row) {
                const __m512i x = inEveryLane(rows + 2 * (row * pairs + pair));
#pragma GCC unroll 4
                for (std::int64_t panel = 0; panel < Panels; ++panel) {
                    accumulate<Kind>(sums[row * Panels + panel], x, weights[panel].value);
                }
            }
        }
        finish<Kind, Panels>(sums, strip, top, y);
    }
}

/// Half the panels take Winograd's way and half the plain one, which keeps all four pipes busy.
[[gnu::target("avx512f,avx512bw")]] void multiplyWinograd(const Strip& strip, const Rows& y)
{
    constexpr std::int64_t kTraded = kWidePanels / 2;
    const std::int64_t pairs = strip.pairs;
    for (std::int64_t top = 0; top < y.count; top += kWinogradRows) {
        std::array<Wide, kWinogradRows * kWidePanels> sums{};
        const std::int16_t* rows = strip.rows + 2 * top * pairs;
        const PackedLinear::Line* lines = strip.weights;
        const char* upcoming = shareOfUpcoming(strip, top / kWinogradRows, kWidePanels);
        for (std::int64_t pair = 0; pair < pairs;
             pair += 2, upcoming += 2 * kFetchedPerLine * kWidePanels) {
            __builtin_prefetch(upcoming, 0, 2);
            std::array<Wide, 2 * kWidePanels> weights{};
#pragma GCC unroll 8
            for (std::int64_t i = 0; i < 2 * kWidePanels; ++i) {
                weights[i].value = _mm512_load_si512(lines + i / 2 * pairs + pair + i % 2);
            }
#pragma GCC unroll 5
            for (std::int64_t row = 0; row < kWinogradRows; ++row) {
                const __m512i x0 = inEveryLane(rows + 2 * (row * pairs + pair));
                const __m512i x1 = inEveryLane(rows + 2 * (row * pairs + pair + 1));
#pragma GCC unroll 4
                for (std::int64_t panel = 0; panel < kWidePanels; ++panel) {
                    Wide& sum = sums[row * kWidePanels + panel];
                    const __m512i w0 = weights[2 * panel].value;
                    const __m512i w1 = weights[2 * panel + 1].value;
                    if (panel < kTraded) {
                        accumulate<Product::Vnni>(sum, _mm512_add_epi16(x0, w1),
                                                  _mm512_add_epi16(x1, w0));
                    } else {
                        accumulate<Product::Vnni>(sum, x0, w0);
                        accumulate<Product::Vnni>(sum, x1, w1);
                    }
                }
            }
        }
#pragma GCC unroll 10
        for (std::int64_t i = 0; i < kWinogradRows * kTraded; ++i) {
            __m512i& sum = sums[i / kTraded * kWidePanels + i % kTraded].value;
            sum = _mm512_sub_epi32(
                sum,
                _mm512_add_epi32(_mm512_set1_epi32(strip.rowTerms[top + i / kTraded]),
                                 _mm512_loadu_si512(strip.columnTerms + i % kTraded * kPanel)));
        }
        finish<Product::Vnni, kWidePanels>(sums, strip, top, y);
    }
}

template <Product Kind>
void multiplyAs(const Strip& strip, const Rows& y)
{
    if (y.size == kWidePanels * kPanel) {
        multiplyAvx512<Kind, kWidePanels>(strip, y);
    } else {
        multiplyAvx512<Kind, 1>(strip, y);
    }
}

} // namespace

bool usesWinograd(Precision precision)
{
    static const bool suits =
        hasAvx512() && __builtin_cpu_is("amd") && __builtin_cpu_supports("avx512vnni");
    return suits && precision == Precision::Int16;
}

bool usesBytes(Precision precision)
{
    static const bool suits = hasAvx512() && __builtin_cpu_supports("avx512vnni");
    return suits && precision == Precision::Int8;
}

[[gnu::target("avx512f,avx512bw")]] void sumRowTerms(const std::int16_t* rows, std::int64_t pairs,
                                                     std::span<std::int32_t> terms)
{
    for (std::int32_t& term : terms) {
        __m512i sum{};
        std::int64_t pair = 0;
        for (; pair + 16 <= pairs; pair += 16) {
            const __m512i x = _mm512_loadu_si512(rows + 2 * pair);
            sum = _mm512_add_epi32(sum, _mm512_madd_epi16(x, _mm512_srli_epi64(x, 32)));
        }
        if (pair < pairs) {
            const __m512i x = _mm512_maskz_loadu_epi32(0xFF, rows + 2 * pair);
            sum = _mm512_add_epi32(sum, _mm512_madd_epi16(x, _mm512_srli_epi64(x, 32)));
        }
        term = _mm512_reduce_add_epi32(sum);
        rows += 2 * pairs;
    }
}

[[gnu::target("avx512f,avx512bw")]] void
sumColumnTerms(const PackedLinear::Line* panels, std::int64_t pairs, std::span<std::int32_t> terms)
{
    for (std::int64_t first = 0; first < std::ssize(terms); first += kPanel) {
        __m512i sum{};
        for (std::int64_t pair = 0; pair < pairs; pair += 2, panels += 2) {
            sum = _mm512_add_epi32(
                sum, _mm512_madd_epi16(_mm512_load_si512(panels), _mm512_load_si512(panels + 1)));
        }
        _mm512_storeu_si512(&terms[first], sum);
    }
}

std::int64_t tileRows(Precision precision)
{
    return usesWinograd(precision) ? kWinogradRows : kTileRows;
}

void multiply(const Strip& strip, Precision precision, const Rows& y)
{
    if (precision == Precision::Bf16 && !hasAvx512Bf16()) {
        for (std::int64_t top = 0; top < y.count; top += kTileRows) {
            for (std::int64_t panel = 0; panel < y.size / kPanel; ++panel) {
                multiplyWidened(strip, top, panel, y);
            }
        }
    } else if (!hasAvx512()) {
        for (std::int64_t top = 0; top < y.count; top += kTileRows) {
            multiplyAvx2(strip, top, y);
        }
    } else if (usesBytes(precision)) {
        multiplyAs<Product::Bytes>(strip, y);
    } else if (precision == Precision::Bf16) {
        multiplyAs<Product::Bf16>(strip, y);
    } else if (usesWinograd(precision) && y.size == kWidePanels * kPanel) {
        multiplyWinograd(strip, y);
    } else if (__builtin_cpu_supports("avx512vnni")) {
        multiplyAs<Product::Vnni>(strip, y);
    } else {
        multiplyAs<Product::Int16>(strip, y);
    }
}

} // namespace kindred::kernels
// NOLINTEND(portability-simd-intrinsics)

#else

#include <stdexcept>

namespace kindred::kernels {

bool usesWinograd(Precision)
{
    return false;
}

bool usesBytes(Precision)
{
    return false;
}

void sumRowTerms(const std::int16_t*, std::int64_t, std::span<std::int32_t>) {}

void sumColumnTerms(const PackedLinear::Line*, std::int64_t, std::span<std::int32_t>) {}

std::int64_t tileRows(Precision)
{
    return 1;
}

void multiply(const Strip&, Precision, const Rows&)
{
    throw std::logic_error("Packed layers need an x86 CPU.");
}

} // namespace kindred::kernels

#endif
