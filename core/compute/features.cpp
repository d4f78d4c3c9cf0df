#include "compute/features.h"

#include "compute/blocks.h"

#include <numeric>

namespace kindred {

Features::Features(Matrix matrix) : m_rows(matrix.rows), m_cols(matrix.cols)
{
    const auto owner = std::make_shared<const Matrix>(std::move(matrix));
    std::vector<const void*> starts(m_rows);
    for (std::int64_t row = 0; row < m_rows; ++row) {
        starts[row] = owner->row(row).data();
    }
    m_starts = std::make_shared<std::vector<const void*>>(std::move(starts));
    m_owner = owner;
}

Features::Features(std::vector<const void*> starts, std::int64_t cols,
                   std::shared_ptr<const void> owner)
    : m_rows(std::ssize(starts)), m_cols(cols), m_half(true),
      m_starts(std::make_shared<std::vector<const void*>>(std::move(starts))),
      m_owner(std::move(owner))
{
}

Features Features::inPlace(std::span<const float> values, std::int64_t cols,
                           std::shared_ptr<const void> owner)
{
    std::vector<const void*> starts;
    for (std::int64_t first = 0; first < std::ssize(values); first += cols) {
        starts.push_back(&values[first]);
    }
    Features features(std::move(starts), cols, std::move(owner));
    features.m_half = false;
    return features;
}

Features Features::first(std::int64_t count) const
{
    Features head = *this;
    head.m_rows = std::min(m_rows, count);
    return head;
}

Features Features::from(std::int64_t first, std::int64_t count) const
{
    std::vector<std::int64_t> rows(std::min(count, m_rows - first));
    std::ranges::iota(rows, first);
    return chosen(rows);
}

Features Features::chosen(std::span<const std::int64_t> rows) const
{
    std::vector<const void*> starts(rows.size());
    std::ranges::transform(rows, starts.begin(), [this](std::int64_t row) { return start(row); });
    Features part = *this;
    part.m_rows = std::ssize(rows);
    part.m_starts = std::make_shared<std::vector<const void*>>(std::move(starts));
    return part;
}

Matrix Features::matrix() const
{
    Matrix copy = Matrix::zeros(m_rows, m_cols);
    fillRows(at::from_blob(copy.values.data(), {m_rows, m_cols}, at::kFloat), *this);
    return copy;
}

} // namespace kindred
