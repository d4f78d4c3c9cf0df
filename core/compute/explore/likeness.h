#pragma once

// Orders of a pool by likeness. `points` are `PoolIndex::points`.

#include "compute/matrix.h"

namespace kindred {

/// For each row of `points`, its cosine to the mean of `examples`, up to a factor.
std::vector<float> likenessTo(const Matrix& points, const Matrix& examples);

/// Up to `count` places in `candidates`, which are rows. Each is the one least like the rows
/// `known` and those chosen before it.
std::vector<std::int64_t> leastAlike(const Matrix& points, std::span<const std::int64_t> candidates,
                                     std::span<const std::int64_t> known, std::size_t count);

} // namespace kindred
