#include "encoders/vit/x86/amx.h"

#include "encoders/vit/x86/kernels.h"

#ifdef __x86_64__

#include <immintrin.h>

#include <algorithm>
#include <cmath>
#include <numbers>

// NOLINTBEGIN(portability-simd-intrinsics): the instruction choice is the point of this file.
// NOLINTNEXTLINE(*-macro-usage): an attribute has no other short name.
#define WITH_AMX gnu::target("amx-tile,amx-bf16,avx512f,avx512bw,avx512dq,avx512bf16")

namespace kindred::amx {
namespace {

using Finish = PackedLinear::Finish;
/// The forms without a mask start from an undefined vector, which GCC warns of.
constexpr __mmask16 kAll = 0xFFFF;

/// Eight tiles of the largest size, as the CPU reads it.
struct alignas(64) Shapes {
    std::array<std::uint8_t, 16> palette{1};
    std::array<std::uint16_t, 16> bytes{64, 64, 64, 64, 64, 64, 64, 64};
    std::array<std::uint8_t, 16> rows{16, 16, 16, 16, 16, 16, 16, 16};
};
constexpr Shapes kShapes;

std::int64_t divideUp(std::int64_t value, std::int64_t by)
{
    return (value + by - 1) / by;
}

__mmask16 firstLanes(std::int64_t count)
{
    return (1U << static_cast<unsigned>(std::clamp<std::int64_t>(count, 0, kTile))) - 1;
}

/// 2^x, to a relative 1e-4, which is far less than bf16 rounds by.
[[WITH_AMX]] inline __m512 twoTo(__m512 x)
{
    const __m512 part = _mm512_reduce_ps(x, _MM_FROUND_TO_NEG_INF | _MM_FROUND_NO_EXC);
    return _mm512_maskz_scalef_ps(
        kAll, ((part * 0.0780245F + 0.2260671F) * part + 0.6958335F) * part + 0.9999252F, x);
}

/// x Phi(x) = max(x, 0) - |x| Phi(-|x|), where a polynomial gives the logarithm of the last factor.
/// It is within 1e-5, plus 1e-4 of that term.
[[WITH_AMX]] inline __m512 gelu(__m512 x)
{
    const __m512 a = _mm512_maskz_min_ps(kAll, _mm512_set1_ps(6), _mm512_abs_ps(x));
    const __m512 tail =
        twoTo((((a * 0.003953096F - 0.04456533F) * a - 0.4671118F) * a - 1.148013F) * a - 1.00034F);
    return _mm512_maskz_max_ps(kAll, _mm512_setzero_ps(), x) - a * tail;
}

[[WITH_AMX]] inline void storeNarrowed(__m512 left, __m512 right, std::int16_t* out)
{
    _mm512_storeu_si512(out, reinterpret_cast<__m512i>(_mm512_cvtne2ps_pbh(right, left)));
}

/// A block of sums on its way into the results. The vector units take it there a few rows at a
/// time, while the matrix unit works on the next block.
template <Finish How, bool Narrowed>
struct Pending {
    const float* sums = nullptr;
    const float* scales = nullptr;
    const float* bias = nullptr;
    Rows y{};
    std::int16_t* narrowed = nullptr;
    std::int64_t narrowedPairs = 0;
    std::int64_t row = 0;

    [[WITH_AMX, gnu::always_inline]] __m512 value(std::int64_t column) const
    {
        const __m512 sum = _mm512_load_ps(sums + row * kBlock + column) * scales[row] +
                           _mm512_loadu_ps(bias + column);
        if constexpr (How == Finish::Add) {
            return sum + _mm512_loadu_ps(&y[row][column]);
        }
        return How == Finish::Gelu ? gelu(sum) : sum;
    }

    [[WITH_AMX, gnu::always_inline]] void finish(std::int64_t count)
    {
        for (const std::int64_t end = std::min(y.count, row + count); row < end; ++row) {
            const __m512 left = value(0);
            const __m512 right = y.size > kTile ? value(kTile) : _mm512_setzero_ps();
            if constexpr (Narrowed) {
                storeNarrowed(left, right, narrowed + startOfRow(row, narrowedPairs));
            } else {
                _mm512_storeu_ps(y[row].data(), left);
                if (y.size > kTile) {
                    _mm512_storeu_ps(&y[row][kTile], right);
                }
            }
        }
    }
};

[[WITH_AMX]] inline void storeTiles(float* block, std::int64_t stride, std::int64_t height)
{
    // GCC's tile intrinsics do not tell it which memory they touch, hence the clobbers.
    asm volatile("" : : "r"(block) : "memory");
    _tile_stored(0, block, 4 * stride);
    _tile_stored(1, block + kTile, 4 * stride);
    if (height > kTile) {
        _tile_stored(2, block + kTile * stride, 4 * stride);
        _tile_stored(3, block + kTile * stride + kTile, 4 * stride);
    }
    asm volatile("" : : "r"(block) : "memory");
}

template <Finish How, bool Narrowed = false>
[[WITH_AMX]] void multiplyAs(const Product product, const Rows y)
{
    const std::int64_t pairs = product.pairs;
    const std::int64_t finishedInStep = divideUp(kBlock, pairs / kTile);
    // Weights lie in main memory, so the blocks of a column fetch those of the next between them.
    const std::int64_t fetchedInStep = divideUp(kBlock, divideUp(y.count, kBlock));
    const std::int64_t narrowedPairs = divideUp(y.size, kBlock) * kTile;
    alignas(64) std::array<float, kBlock * kBlock> sums;
    Pending<How, Narrowed> pending;
    asm volatile("ldtilecfg %0" : : "m"(kShapes) : "memory");
    for (std::int64_t column = 0; column < y.size; column += kBlock) {
        const std::int64_t width = std::min(kBlock, y.size - column);
        const PackedLinear::Line* left = product.weights + column / kTile * pairs;
        const PackedLinear::Line* right = width > kTile ? left + pairs : left;
        const PackedLinear::Line* upcoming = column + width < y.size ? right + pairs : product.next;
        for (std::int64_t row = 0; row < y.count; row += kBlock) {
            const std::int64_t height = std::min(kBlock, y.count - row);
            const std::int16_t* top = product.rows + startOfRow(row, pairs);
            _tile_zero(0);
            _tile_zero(1);
            _tile_zero(2);
            _tile_zero(3);
            for (std::int64_t pair = 0; pair < pairs; pair += kTile) {
                // The rows stream past, so that the weights stay in the first-level cache.
                _tile_stream_loadd(4, top + 2 * kTile * pair, 64);
                _tile_loadd(6, left + pair, 64);
                _tile_dpbf16ps(0, 4, 6);
                _tile_loadd(7, right + pair, 64);
                _tile_dpbf16ps(1, 4, 7);
                if (height > kTile) {
                    _tile_stream_loadd(5, top + 2 * kTile * (pairs + pair), 64);
                    _tile_dpbf16ps(2, 5, 6);
                    _tile_dpbf16ps(3, 5, 7);
                }
                for (std::int64_t i = 0; i < fetchedInStep; ++i) {
                    __builtin_prefetch(upcoming++, 0, 2);
                }
                pending.finish(finishedInStep);
            }
            const Rows block = y.rows(row, height).columns(column, width);
            if (How == Finish::Store && product.plain && height == kBlock && width == kBlock) {
                storeTiles(block.data, block.stride, height);
                continue;
            }
            storeTiles(sums.data(), kBlock, height);
            pending = {sums.data(),
                       product.rowScales + row,
                       product.bias + column,
                       block,
                       Narrowed ? product.narrowed + startOfRow(row, narrowedPairs) + kTile * column
                                : nullptr,
                       narrowedPairs};
        }
    }
    pending.finish(kBlock);
    _tile_release();
}

/// The sum or the largest of the lanes, in each of them.
template <bool Sum>
[[WITH_AMX]] inline __m512 across(__m512 lanes)
{
    const __m512i own = _mm512_set_epi32(15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0);
#pragma GCC unroll 4
    for (int apart = 1; apart < kTile; apart *= 2) {
        const __m512 other =
            _mm512_maskz_permutexvar_ps(kAll, own ^ _mm512_set1_epi32(apart), lanes);
        lanes = Sum ? lanes + other : _mm512_maskz_max_ps(kAll, lanes, other);
    }
    return lanes;
}

/// e^(scores - top), kept clear of the subnormal numbers, which are slow.
[[WITH_AMX]] inline __m512 weights(const float* scores, __m512 top, std::int64_t count)
{
    const __mmask16 real = firstLanes(count);
    const __m512 power = (_mm512_maskz_loadu_ps(real, scores) - top) * std::numbers::log2e_v<float>;
    return _mm512_maskz_mov_ps(real, twoTo(_mm512_maskz_max_ps(kAll, _mm512_set1_ps(-60), power)));
}

[[WITH_AMX]] float softmaxOf(const float* scores, std::int64_t count, std::int16_t* out)
{
    __m512 top = _mm512_set1_ps(scores[count - 1]);
    __m512 other = top;
    std::int64_t i = 0;
    for (; i + kBlock <= count; i += kBlock) {
        top = _mm512_maskz_max_ps(kAll, top, _mm512_loadu_ps(scores + i));
        other = _mm512_maskz_max_ps(kAll, other, _mm512_loadu_ps(scores + i + kTile));
    }
    for (; i < count - 1; ++i) {
        other = _mm512_maskz_max_ps(kAll, other, _mm512_set1_ps(scores[i]));
    }
    top = across<false>(_mm512_maskz_max_ps(kAll, top, other));
    __m512 sum = _mm512_setzero_ps();
    for (i = 0; i + kBlock <= count; i += kBlock) {
        const __m512 left = weights(scores + i, top, kTile);
        const __m512 right = weights(scores + i + kTile, top, kTile);
        storeNarrowed(left, right, out + kTile * i);
        sum += left + right;
    }
    if (i < count) {
        const __m512 left = weights(scores + i, top, count - i);
        const __m512 right = weights(scores + i + kTile, top, count - i - kTile);
        storeNarrowed(left, right, out + kTile * i);
        sum += left + right;
    }
    return _mm512_cvtss_f32(across<true>(sum));
}

/// `size` is a multiple of kBlock.
[[WITH_AMX]] void normalizeTo(const float* row, std::int64_t size, const float* weight,
                              const float* bias, float epsilon, std::int16_t* out)
{
    const float share = 1 / static_cast<float>(size);
    __m512 sum = _mm512_setzero_ps();
    for (std::int64_t i = 0; i < size; i += kBlock) {
        sum += _mm512_loadu_ps(row + i) + _mm512_loadu_ps(row + i + kTile);
    }
    const __m512 mean = across<true>(sum) * share;
    __m512 squares = _mm512_setzero_ps();
    for (std::int64_t i = 0; i < size; i += kBlock) {
        const __m512 left = _mm512_loadu_ps(row + i) - mean;
        const __m512 right = _mm512_loadu_ps(row + i + kTile) - mean;
        squares += left * left + right * right;
    }
    const float factor = 1 / std::sqrt(_mm512_cvtss_f32(across<true>(squares)) * share + epsilon);
    for (std::int64_t i = 0; i < size; i += kBlock) {
        const std::int64_t j = i + kTile;
        storeNarrowed((_mm512_loadu_ps(row + i) - mean) * factor * _mm512_loadu_ps(weight + i) +
                          _mm512_loadu_ps(bias + i),
                      (_mm512_loadu_ps(row + j) - mean) * factor * _mm512_loadu_ps(weight + j) +
                          _mm512_loadu_ps(bias + j),
                      out + kTile * i);
    }
}

[[WITH_AMX]] void narrowTo(const float* row, std::int64_t size, std::int16_t* out)
{
    for (std::int64_t i = 0; i < size; i += kBlock) {
        storeNarrowed(_mm512_maskz_loadu_ps(firstLanes(size - i), row + i),
                      _mm512_maskz_loadu_ps(firstLanes(size - i - kTile), row + i + kTile),
                      out + kTile * i);
    }
}

} // namespace

void multiply(const Product& product, const Rows& y)
{
    switch (product.finish) {
    case Finish::Store:
        multiplyAs<Finish::Store>(product, y);
        break;
    case Finish::Gelu:
        (product.narrowed != nullptr ? multiplyAs<Finish::Gelu, true>
                                     : multiplyAs<Finish::Gelu>)(product, y);
        break;
    case Finish::Add:
        multiplyAs<Finish::Add>(product, y);
    }
}

float softmax(std::span<const float> scores, std::int16_t* out)
{
    return softmaxOf(scores.data(), std::ssize(scores), out);
}

void narrow(std::span<const float> row, std::int16_t* out)
{
    narrowTo(row.data(), std::ssize(row), out);
}

void normalize(std::span<const float> row, const float* weight, const float* bias, float epsilon,
               std::int16_t* out)
{
    normalizeTo(row.data(), std::ssize(row), weight, bias, epsilon, out);
}

} // namespace kindred::amx
// NOLINTEND(portability-simd-intrinsics)

#else

#include <stdexcept>

namespace kindred::amx {

void multiply(const Product&, const Rows&)
{
    throw std::logic_error("AMX needs an x86 CPU.");
}

float softmax(std::span<const float>, std::int16_t*)
{
    throw std::logic_error("AMX needs an x86 CPU.");
}

void narrow(std::span<const float>, std::int16_t*)
{
    throw std::logic_error("AMX needs an x86 CPU.");
}

void normalize(std::span<const float>, const float*, const float*, float, std::int16_t*)
{
    throw std::logic_error("AMX needs an x86 CPU.");
}

} // namespace kindred::amx

#endif
