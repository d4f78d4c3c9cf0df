#include "compute/ordering.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace kindred {

std::vector<std::int64_t> highestFirst(std::span<const float> values, std::int64_t count)
{
    // Whole numbers that hold both the value and the place sort far faster than places by value.
    std::vector<std::uint64_t> keys(values.size());
    for (std::size_t i = 0; i < values.size(); ++i) {
        const auto bits = std::bit_cast<std::uint32_t>(values[i] + 0.0F);
        const std::uint32_t falling = values[i] < 0 ? bits : INT32_MAX - bits;
        keys[i] = std::uint64_t{std::isnan(values[i]) ? UINT32_MAX : falling} << 32U | i;
    }
    if (count < std::ssize(keys)) {
        std::ranges::nth_element(keys, keys.begin() + count);
        keys.resize(count);
    }
    std::ranges::sort(keys);
    std::vector<std::int64_t> places(keys.size());
    std::ranges::transform(keys, places.begin(),
                           [](std::uint64_t key) { return key & UINT32_MAX; });
    return places;
}

} // namespace kindred
