#pragma once

// Orders of a pool by likeness. `points` are `PoolIndex::points`.

#include "compute/features.h"
#include "compute/result.h"

namespace kindred {

/// Up to `count` rows of `points`, by their cosine to the mean of `examples`, highest first.
std::vector<std::int64_t> mostAlike(const Features& points, const Matrix& examples,
                                    std::int64_t count);

/// Up to `count` rows of an encoder's `features`, by their cosine to `direction`, highest first.
Result<std::vector<std::int64_t>>
mostAlong(const Features& features, const std::vector<float>& direction, std::int64_t count);

/// Up to `count` places in `candidates`, which are rows. Each is the one least like the rows
/// `known` and those chosen before it.
std::vector<std::int64_t> leastAlike(const Features& points,
                                     std::span<const std::int64_t> candidates,
                                     std::span<const std::int64_t> known, std::size_t count);

} // namespace kindred
