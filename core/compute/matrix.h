#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace kindred {

/// Row-major floats. Arrays cross layers in this form, so that only numerical code sees LibTorch.
struct Matrix {
    std::int64_t rows = 0;
    std::int64_t cols = 0;
    std::vector<float> values;

    static Matrix zeros(std::int64_t rows, std::int64_t cols)
    {
        return {rows, cols, std::vector<float>(static_cast<std::size_t>(rows * cols))};
    }

    std::span<float> row(std::int64_t index)
    {
        return std::span(values).subspan(index * cols, cols);
    }

    std::span<const float> row(std::int64_t index) const
    {
        return std::span(values).subspan(index * cols, cols);
    }

    void append(std::span<const float> row)
    {
        cols = std::ssize(row);
        values.insert(values.end(), row.begin(), row.end());
        ++rows;
    }

    bool operator==(const Matrix&) const = default;
};

} // namespace kindred
