#include "encoders/vit/x86/rowmath.h"

#include "encoders/vit/x86/kernels.h"
#include "encoders/vit/x86/vectorised.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <numbers>

namespace kindred::rowmath {
namespace {

constexpr float kRowLength = 32000;
constexpr float kLargestValue = 16000;
constexpr std::int64_t kLanes = 16;

using Lanes = std::array<float, kLanes>;

/// One value for each row of a group.
using ByRow = std::array<float, kGroup>;

constexpr auto kLarger = [](float a, float b) { return a > b ? a : b; };

/// Folds `term(i)` over i below `size` into 16 lanes, in one order on every CPU.
template <typename Term, typename Join>
Lanes folded(std::int64_t size, float start, const Term& term, const Join& join)
{
    Lanes lanes;
    lanes.fill(start);
    std::int64_t i = 0;
    for (; i + kLanes <= size; i += kLanes) {
#pragma omp simd
        for (std::int64_t lane = 0; lane < kLanes; ++lane) {
            lanes[lane] = join(lanes[lane], term(i + lane));
        }
    }
    for (; i < size; ++i) {
        lanes[i % kLanes] = join(lanes[i % kLanes], term(i));
    }
    return lanes;
}

template <typename Join>
float joined(const Lanes& lanes, const Join& join)
{
    std::array<float, 4> four{};
#pragma omp simd
    for (std::int64_t lane = 0; lane < 4; ++lane) {
        four[lane] =
            join(join(lanes[lane], lanes[lane + 8]), join(lanes[lane + 4], lanes[lane + 12]));
    }
    return join(join(four[0], four[2]), join(four[1], four[3]));
}

template <typename Term>
float sumOf(std::int64_t size, const Term& term)
{
    return joined(folded(size, 0, term, std::plus()), std::plus());
}

/// In the low half of the result.
template <Precision Format>
std::uint32_t narrowed(float value)
{
    if constexpr (Format == Precision::Int16) {
        return std::bit_cast<std::uint32_t>(value + kRounder);
    }
    const auto bits = std::bit_cast<std::uint32_t>(value);
    return (bits + 0x7FFFU + (bits >> 16U & 1U)) >> 16U;
}

/// What restores a row of this squared length, none of whose squares exceeds `largest`. NaN stays
/// NaN, so that it shows in the features.
float scaleFor(float squares, float largest, Precision precision)
{
    constexpr float kRatio = kRowLength / kLargestValue;
    return precision == Precision::Int16
               ? (std::sqrt(kLarger(kRatio * kRatio * largest, squares)) + 1e-20F) / kRowLength
               : 1;
}

/// x Phi(x), with erfc from Abramowitz and Stegun 7.1.28 (error under 3e-7).
float geluOf(float x)
{
    const float z = std::abs(x) * (1 / std::numbers::sqrt2_v<float>);
    float p = z * 0.0000430638F + 0.0002765672F;
    p = ((((p * z + 0.0001520143F) * z + 0.0092705272F) * z + 0.0422820123F) * z + 0.0705230784F) *
            z +
        1.0F;
    p *= p;
    p *= p;
    p *= p;
    p *= p;
    return 0.5F * (x + std::abs(x) - std::abs(x) / p);
}

/// e^x for x <= 0, to 4e-6.
float exponential(float x)
{
    // Negative floats order as their bits do, and an integer minimum cannot trap.
    const auto floored =
        std::min(std::bit_cast<std::uint32_t>(x), std::bit_cast<std::uint32_t>(-40.0F));
    const float power = std::bit_cast<float>(floored) * std::numbers::log2e_v<float>;
    const float rounded = power + kRounder;
    const float r = (power - (rounded - kRounder)) * std::numbers::ln2_v<float>;
    const float series =
        1 + r * (1 + r * (1.0F / 2 + r * (1.0F / 6 + r * (1.0F / 24 + r * (1.0F / 120)))));
    return std::bit_cast<float>(std::bit_cast<std::uint32_t>(series) +
                                (std::bit_cast<std::uint32_t>(rounded) << 23U));
}

template <Precision Format>
// NOLINTNEXTLINE(readability-non-const-parameter): it cannot see into the generic lambda.
void narrowAs(const Rows& rows, std::int16_t* out, std::int64_t padded, float* scales)
{
    vectorised([=] {
        ByRow squares{};
        ByRow largest{};
        for (std::int64_t row = 0; Format == Precision::Int16 && row < rows.count; ++row) {
            const Lanes lanes = folded(
                rows.size, 0, [in = rows[row].data()](auto i) { return in[i] * in[i]; },
                std::plus());
            squares[row] = joined(lanes, std::plus());
            // No square exceeds the sum in its lane.
            largest[row] = joined(lanes, kLarger);
        }
        ByRow factors;
        forEach(kGroup,
                [&](auto row) { factors[row] = scaleFor(squares[row], largest[row], Format); });
        std::copy_n(factors.begin(), rows.count, scales);
        forEach(kGroup, [&](auto row) { factors[row] = 1 / factors[row]; });
        for (std::int64_t row = 0; row < rows.count; ++row) {
            std::int16_t* values = out + row * padded;
            forEach(rows.size, [=, in = rows[row].data(), factor = factors[row]](auto i) {
                values[i] = static_cast<std::int16_t>(narrowed<Format>(in[i] * factor));
            });
            std::fill(values + rows.size, values + padded, 0);
        }
    });
}

template <Precision Format>
void narrowColumnsAs(const Rows& panel, PackedLinear::Line* lines, float* scales)
{
    vectorised([=] {
        Lanes factors{};
        Lanes largest{};
        for (std::int64_t row = 0; row < panel.count; ++row) {
            forEach(kLanes, [&, in = panel[row].data()](auto i) {
                factors[i] += in[i] * in[i];
                largest[i] = kLarger(largest[i], std::abs(in[i]));
            });
        }
        for (std::int64_t i = 0; i < kLanes; ++i) {
            scales[i] = scaleFor(factors[i], largest[i] * largest[i], Format);
            factors[i] = 1 / scales[i];
        }
        const Lanes zeros{};
        for (std::int64_t row = 0; row < panel.count; row += 2) {
            const float* even = panel[row].data();
            const float* odd = row + 1 < panel.count ? panel[row + 1].data() : zeros.data();
            std::array<std::uint32_t, kLanes> pairs;
            forEach(kLanes, [&](auto i) {
                pairs[i] = (narrowed<Format>(even[i] * factors[i]) & 0xFFFFU) |
                           narrowed<Format>(odd[i] * factors[i]) << 16U;
            });
            std::memcpy(lines[row / 2].values.data(), pairs.data(), sizeof pairs);
        }
    });
}

} // namespace

void narrow(const Rows& rows, Precision precision, std::int16_t* out, std::int64_t padded,
            float* scales)
{
    (precision == Precision::Int16 ? narrowAs<Precision::Int16>
                                   : narrowAs<Precision::Bf16>)(rows, out, padded, scales);
}

void narrowColumns(const Rows& panel, Precision precision, PackedLinear::Line* lines, float* scales)
{
    (precision == Precision::Int16 ? narrowColumnsAs<Precision::Int16>
                                   : narrowColumnsAs<Precision::Bf16>)(panel, lines, scales);
}

void gelu(const Rows& rows)
{
    vectorised([=] {
        for (std::int64_t row = 0; row < rows.count; ++row) {
            forEach(rows.size, [x = rows[row].data()](auto i) { x[i] = geluOf(x[i]); });
        }
    });
}

void normalize(const Rows& rows, const float* weight, const float* bias, float epsilon,
               const Rows& out)
{
    vectorised([=] {
        const auto size = static_cast<float>(rows.size);
        ByRow means;
        ByRow factors;
        for (std::int64_t row = 0; row < rows.count; ++row) {
            means[row] = sumOf(rows.size, [in = rows[row].data()](auto i) { return in[i]; }) / size;
        }
        for (std::int64_t row = 0; row < rows.count; ++row) {
            const float squares =
                sumOf(rows.size, [in = rows[row].data(), mean = means[row]](auto i) {
                    return (in[i] - mean) * (in[i] - mean);
                });
            factors[row] = 1 / std::sqrt(squares / size + epsilon);
        }
        for (std::int64_t row = 0; row < rows.count; ++row) {
            forEach(rows.size, [=, in = rows[row].data(), y = out[row].data(), mean = means[row],
                                factor = factors[row]](auto i) {
                y[i] = (in[i] - mean) * factor * weight[i] + bias[i];
            });
        }
    });
}

// NOLINTNEXTLINE(readability-non-const-parameter): as above.
void softmax(const Rows& rows, std::int64_t count, float* sums)
{
    vectorised([=] {
        for (std::int64_t row = 0; row < rows.count; ++row) {
            std::ranges::fill(rows[row].subspan(count), -1e30F);
        }
        ByRow tops;
        for (std::int64_t row = 0; row < rows.count; ++row) {
            tops[row] = joined(
                folded(
                    rows.size, -1e30F, [x = rows[row].data()](auto i) { return x[i]; }, kLarger),
                kLarger);
        }
        for (std::int64_t row = 0; row < rows.count; ++row) {
            sums[row] = sumOf(rows.size, [x = rows[row].data(), top = tops[row]](auto i) {
                return x[i] = exponential(x[i] - top);
            });
        }
    });
}

void gate(std::span<float> values, const float* gates)
{
    vectorised([=] {
        forEach(std::ssize(values), [=, out = values.data()](auto i) {
            // The sigmoid is a half, plus or minus this.
            const float apart = 1 / (1 + exponential(-std::abs(gates[i]))) - 0.5F;
            out[i] *= 0.5F * gates[i] + apart * std::abs(gates[i]);
        });
    });
}

} // namespace kindred::rowmath
