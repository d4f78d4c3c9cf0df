#include "encoders/vit/x86/bytemath.h"

#include "encoders/vit/x86/vectorised.h"

#include <bit>
#include <cmath>
#include <numbers>
#include <utility>

namespace kindred::bytemath {
namespace {

constexpr float kLargest = 127;
/// The sums and differences make a row sqrt(kRun) times as long.
constexpr float kLengthRestored = std::numbers::sqrt2_v<float> / 16;

/// The signs keep a row whose values are all alike from gathering in one place. Saved features
/// depend on them.
constexpr std::array<float, kRun> kSigns = [] {
    constexpr std::array<std::uint64_t, 2> kBits{0x9E3779B97F4A7C15, 0xF39CC0605CEDC834};
    std::array<float, kRun> signs{};
    for (std::size_t i = 0; i < signs.size(); ++i) {
        signs[i] = (kBits[i / 64] >> i % 64 & 1U) != 0 ? 1 : -1;
    }
    return signs;
}();

template <typename Value, std::size_t Width>
struct Vector {
    using Type [[gnu::vector_size(sizeof(Value) * Width), gnu::aligned(4), gnu::may_alias]] = Value;
};

/// The rotation and the rounding, in registers of `Width` floats. The compiler does not find these
/// shuffles by itself.
template <std::size_t Width>
class Narrower {
public:
    template <typename Value>
    static void narrow(const Rows rows, const Rows rotated, Value* out, float* scales)
    {
        for (std::int64_t row = 0; row < rows.count; ++row) {
            const float* in = rows[row].data();
            if (rows.size < rotated.size) {
                std::fill(std::ranges::copy(rows[row], rotated[row].begin()).out,
                          rotated[row].end(), 0);
                in = rotated[row].data();
            }
            scales[row] = (rotate(in, rotated[row]) + 1e-20F) / kLargest;
        }
        for (std::int64_t row = 0; row < rows.count; ++row) {
            round(rotated[row], 1 / scales[row], out + row * rotated.size);
            scales[row] *= kLengthRestored;
        }
    }

private:
    using Floats = Vector<float, Width>::Type;
    using Bits = Vector<std::int32_t, Width>::Type;
    using Lanes = std::make_index_sequence<Width>;
    static constexpr std::size_t kCount = kRun / Width;

    /// A struct, since a vector type loses its attributes as a template's argument.
    struct Register {
        Floats values;
    };
    using Run = std::array<Register, kCount>;

    /// Replaces each two values that lie `Apart` by their sum and difference, and goes on with
    /// twice that distance.
    template <std::size_t Apart, std::size_t... Lane>
    static void mix(Run& run, std::index_sequence<Lane...>)
    {
#pragma GCC unroll 32
        for (std::size_t i = 0; i < kCount; ++i) {
            Floats& own = run[i].values;
            if constexpr (Apart < Width) {
                own = own * Floats{((Lane & Apart) == 0 ? 1.F : -1.F)...} +
                      __builtin_shufflevector(own, own, (Lane ^ Apart)...);
            } else if ((i & Apart / Width) == 0) {
                Floats& other = run[i + Apart / Width].values;
                const Floats sum = own + other;
                other = own - other;
                own = sum;
            }
        }
        if constexpr (2 * Apart < kRun) {
            mix<2 * Apart>(run, Lanes());
        }
    }

    template <std::size_t Apart, std::size_t... Lane>
    static void spreadLargest(Bits& bits, std::index_sequence<Lane...>)
    {
        const Bits other = __builtin_shufflevector(bits, bits, (Lane ^ Apart)...);
        bits = bits > other ? bits : other;
        if constexpr (2 * Apart < Width) {
            spreadLargest<2 * Apart>(bits, Lanes());
        }
    }

    /// Returns the largest magnitude among the results. `out` may be where `in` is.
    static float rotate(const float* in, std::span<float> out)
    {
        // Magnitudes order as their bits do, with NaN above all.
        Bits largest{};
        for (std::size_t first = 0; first < out.size(); first += kRun) {
            Run run;
#pragma GCC unroll 32
            for (std::size_t i = 0; i < kCount; ++i) {
                run[i].values = *reinterpret_cast<const Floats*>(in + first + i * Width) *
                                *reinterpret_cast<const Floats*>(&kSigns[i * Width]);
            }
            mix<1>(run, Lanes());
#pragma GCC unroll 32
            for (std::size_t i = 0; i < kCount; ++i) {
                *reinterpret_cast<Floats*>(&out[first + i * Width]) = run[i].values;
                const Bits bits = reinterpret_cast<Bits>(run[i].values) & 0x7FFFFFFF;
                largest = largest > bits ? largest : bits;
            }
        }
        spreadLargest<1>(largest, Lanes());
        return std::bit_cast<float>(static_cast<std::int32_t>(largest[0]));
    }

    template <typename Value>
    static void round(std::span<const float> row, float factor, Value* out)
    {
        using Halves = Vector<std::int16_t, Width>::Type;
        using Values = Vector<Value, Width>::Type;
        const float shift = kRounder + (std::is_signed_v<Value> ? 0 : kOffset);
        const std::size_t size = row.size();
#pragma GCC unroll 4
        for (std::size_t i = 0; i < size; i += Width) {
            const Floats shifted = *reinterpret_cast<const Floats*>(&row[i]) * factor + shift;
            // In one step from 32 bits to 8, GCC would take the lanes one by one.
            const auto halves = __builtin_convertvector(reinterpret_cast<Bits>(shifted), Halves);
            *reinterpret_cast<Values*>(out + i) = __builtin_convertvector(halves, Values);
        }
    }
};

template <typename Value>
void narrowAs(const Rows& rows, Value* out, std::int64_t padded, float* scales)
{
    thread_local RowBuffer buffer;
    const Rows rotated = buffer.shaped(rows.count, padded);
    vectorisedBy([=]<std::size_t Width>() { Narrower<Width>::narrow(rows, rotated, out, scales); });
}

template <bool Adds>
void restoreAs(const Rows& sums, const Factors& factors, const Rows& y)
{
    vectorised([=] {
        for (std::int64_t row = 0; row < y.count; ++row) {
            forEach(y.size, [=, in = sums[row].data(), out = y[row].data(),
                             scale = factors.rowScales[row]](auto i) {
                const std::int32_t sum =
                    std::bit_cast<std::int32_t>(in[i]) + factors.columnTerms[i];
                const float value = std::fma(static_cast<float>(sum) * scale,
                                             factors.columnScales[i], factors.bias[i]);
                out[i] = Adds ? out[i] + value : value;
            });
        }
    });
}

} // namespace

void narrow(const Rows& rows, std::int16_t* out, std::int64_t padded, float* scales)
{
    narrowAs(rows, out, padded, scales);
}

void narrow(const Rows& rows, std::uint8_t* out, std::int64_t padded, float* scales)
{
    narrowAs(rows, out, padded, scales);
}

void restore(const Rows& sums, const Factors& factors, const Rows& y, bool adds)
{
    (adds ? restoreAs<true> : restoreAs<false>)(sums, factors, y);
}

} // namespace kindred::bytemath
