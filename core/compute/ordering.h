#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace kindred {

/// The places of the `count` highest values, or of all, highest first. Equal ones keep their order,
/// and NaN comes last.
std::vector<std::int64_t> highestFirst(std::span<const float> values,
                                       std::int64_t count = INT64_MAX);

/// Of an even number of values it is the upper middle one. There must be at least one.
float medianOf(std::span<const float> values);

} // namespace kindred
