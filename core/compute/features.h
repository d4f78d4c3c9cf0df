#pragma once

#include "compute/matrix.h"

#include <memory>

namespace kindred {

/// An encoder's features, a row for each image. The rows stay where they are, which for a pool is
/// in the cache's mapped files, in half precision. Copies are cheap, and any thread may read them.
/// `blocks.h` turns them into tensors.
class Features {
public:
    Features() = default;
    Features(Matrix matrix);
    /// Rows of `cols` half-precision values, which `owner` keeps in place.
    Features(std::vector<const void*> starts, std::int64_t cols, std::shared_ptr<const void> owner);

    /// Rows of `cols` values that lie one after another, and that `owner` keeps in place.
    static Features inPlace(std::span<const float> values, std::int64_t cols,
                            std::shared_ptr<const void> owner);

    std::int64_t rows() const { return m_rows; }
    std::int64_t cols() const { return m_cols; }
    bool isHalf() const { return m_half; }
    const void* start(std::int64_t row) const { return (*m_starts)[row]; }

    /// Only for features that are not in half precision.
    std::span<const float> floatRow(std::int64_t row) const
    {
        return {static_cast<const float*>(start(row)), static_cast<std::size_t>(m_cols)};
    }

    /// Both give fewer where the rows run out.
    Features first(std::int64_t count) const;
    Features from(std::int64_t first, std::int64_t count) const;
    Features chosen(std::span<const std::int64_t> rows) const;
    /// A copy in full precision.
    Matrix matrix() const;

private:
    std::int64_t m_rows = 0;
    std::int64_t m_cols = 0;
    bool m_half = false;
    std::shared_ptr<const std::vector<const void*>> m_starts;
    std::shared_ptr<const void> m_owner;
};

} // namespace kindred
