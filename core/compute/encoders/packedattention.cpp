#include "compute/encoders/packedattention.h"

#include <algorithm>
#include <bit>
#include <numbers>

#ifdef __x86_64__
#define KINDRED_AVX2 [[gnu::target("avx2,fma")]]
#else
#define KINDRED_AVX2
#endif

namespace kindred {
namespace {

/// This many queries' scores stay in cache between the two products.
constexpr std::int64_t kQueryBlock = 48;
/// The score of a padding key, whose weight then rounds to nothing.
constexpr float kNever = -1e30F;

/// e^x for x <= 0, to 4e-6, in a form that the compiler can vectorise.
KINDRED_AVX2 inline float exponential(float x)
{
    // Adding 1.5 * 2^23 rounds to a whole number, which is left in the low bits.
    constexpr float kRounder = 12582912;
    // Negative floats order as their bits do, and an integer minimum cannot trap.
    const auto floored =
        std::min(std::bit_cast<std::uint32_t>(x), std::bit_cast<std::uint32_t>(-60.0F));
    const float power = std::bit_cast<float>(floored) * std::numbers::log2e_v<float>;
    const float rounded = power + kRounder;
    const float r = (power - (rounded - kRounder)) * std::numbers::ln2_v<float>;
    const float series =
        1 + r * (1 + r * (1.0F / 2 + r * (1.0F / 6 + r * (1.0F / 24 + r * (1.0F / 120)))));
    return std::bit_cast<float>(std::bit_cast<std::uint32_t>(series) +
                                (std::bit_cast<std::uint32_t>(rounded) << 23U));
}

KINDRED_AVX2 void softmax(std::span<float> row)
{
    float* scores = row.data();
    const std::int64_t size = std::ssize(row);
    float top = kNever;
#pragma omp simd reduction(max : top) simdlen(8)
    for (std::int64_t i = 0; i < size; ++i) {
        top = scores[i] > top ? scores[i] : top;
    }
    float sum = 0;
#pragma omp simd reduction(+ : sum) simdlen(8)
    for (std::int64_t i = 0; i < size; ++i) {
        scores[i] = exponential(scores[i] - top);
        sum += scores[i];
    }
    const float scale = 1 / sum;
#pragma omp simd simdlen(8)
    for (std::int64_t i = 0; i < size; ++i) {
        scores[i] *= scale;
    }
}

} // namespace

void packedAttention(const Rows& queryKeyValue, int heads, Precision precision, const Rows& mixed)
{
    constexpr std::int64_t panel = PackedLinear::kPanel;
    const std::int64_t tokens = queryKeyValue.count;
    const std::int64_t padded = (tokens + panel - 1) / panel * panel;
    const std::int64_t size = mixed.size / heads;
    const std::int64_t stride = queryKeyValue.stride;

    std::vector<float> padding(padded, kNever);
    std::fill_n(padding.begin(), tokens, 0.0F);
    const std::vector<float> noBias(size);
    std::vector<float> transposed(size * tokens);
    std::vector<float> scores(kQueryBlock * padded);

    for (std::int64_t first = 0; first < mixed.size; first += size) {
        float* query = queryKeyValue.data + first;
        const Rows value{query + 2 * mixed.size, tokens, size, stride};
        for (std::int64_t token = 0; token < tokens; ++token) {
            for (std::int64_t i = 0; i < size; ++i) {
                transposed[i * tokens + token] = value[token][i];
            }
        }
        const PackedLinear keys({query + mixed.size, tokens, size, stride}, padding, precision);
        const PackedLinear values({transposed.data(), size, tokens, tokens}, noBias, precision);
        for (std::int64_t top = 0; top < mixed.count; top += kQueryBlock) {
            const std::int64_t count = std::min(kQueryBlock, mixed.count - top);
            const Rows block{scores.data(), count, padded, padded};
            keys.apply({query + top * stride, count, size, stride}, block,
                       PackedLinear::Finish::Store);
            for (std::int64_t row = 0; row < count; ++row) {
                softmax(block[row]);
            }
            values.apply({scores.data(), count, tokens, padded},
                         {&mixed[top][first], count, size, mixed.stride},
                         PackedLinear::Finish::Store);
        }
    }
}

} // namespace kindred
