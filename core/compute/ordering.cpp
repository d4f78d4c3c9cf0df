#include "compute/ordering.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <numeric>

namespace kindred {

std::vector<std::int64_t> highestFirst(std::span<const float> values, std::int64_t count)
{
    // A radix sort, of whole numbers that hold both the value and the place, is several times as
    // fast.
    constexpr unsigned kDigit = 11;
    std::vector<std::uint64_t> keys(values.size());
    for (std::size_t i = 0; i < values.size(); ++i) {
        const auto bits = std::bit_cast<std::uint32_t>(values[i] + 0.0F);
        const std::uint32_t falling = values[i] < 0 ? bits : INT32_MAX - bits;
        keys[i] = std::uint64_t{std::isnan(values[i]) ? UINT32_MAX : falling} << 32U | i;
    }
    std::vector<std::uint64_t> dealt(keys.size());
    for (unsigned shift = 32; shift < 64; shift += kDigit) {
        std::array<std::size_t, 1U << kDigit> starts{};
        for (const std::uint64_t key : keys) {
            ++starts[(key >> shift) % starts.size()];
        }
        std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), std::size_t{0});
        for (const std::uint64_t key : keys) {
            dealt[starts[(key >> shift) % starts.size()]++] = key;
        }
        keys.swap(dealt);
    }
    keys.resize(std::min(count, std::ssize(keys)));
    std::vector<std::int64_t> places(keys.size());
    std::ranges::transform(keys, places.begin(),
                           [](std::uint64_t key) { return key & UINT32_MAX; });
    return places;
}

float medianOf(std::span<const float> values)
{
    std::vector<float> sorted(values.begin(), values.end());
    const auto middle = sorted.begin() + std::ssize(sorted) / 2;
    std::ranges::nth_element(sorted, middle);
    return *middle;
}

} // namespace kindred
