#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <vector>

namespace kindred {

/// `count` rows of `size` floats that start `stride` floats apart. The memory is the caller's.
struct Rows {
    float* data = nullptr;
    std::int64_t count = 0;
    std::int64_t size = 0;
    std::int64_t stride = 0;

    std::span<float> operator[](std::int64_t row) const
    {
        return {data + row * stride, static_cast<std::size_t>(size)};
    }
    Rows rows(std::int64_t first, std::int64_t number) const
    {
        return {data + first * stride, number, size, stride};
    }
    Rows columns(std::int64_t first, std::int64_t number) const
    {
        return {data + first, count, number, stride};
    }
};

/// Room for rows that start on cache lines. It only ever grows.
class RowBuffer {
public:
    /// What it held is lost.
    Rows shaped(std::int64_t count, std::int64_t size)
    {
        // An odd number of lines keeps a column from falling into a few sets of the cache.
        const std::int64_t lines = (size + 15) / 16 / 2 * 2 + 1;
        m_lines.resize(std::max(std::ssize(m_lines), count * lines));
        return {m_lines.front().values.data(), count, size, 16 * lines};
    }

private:
    struct alignas(64) Line {
        std::array<float, 16> values;
    };

    std::vector<Line> m_lines;
};

} // namespace kindred
