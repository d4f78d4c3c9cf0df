#pragma once

#include "compute/tensors.h"

#include <optional>
#include <stop_token>

namespace kindred {

/// Joins near-copies, such as the frames of a burst. Two rows of `points` [N, d] are near-copies if
/// they are much closer to each other than either is to its wider neighbourhood, so a burst of up
/// to 31 is found, while a dense class is left apart. Gives the first row of each row's burst.
/// Empty if stopped.
std::optional<std::vector<std::int64_t>> findBursts(const Tensor& points,
                                                    const std::stop_token& stop);

} // namespace kindred
