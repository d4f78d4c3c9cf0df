#pragma once

#include "compute/tensors.h"

namespace kindred {

/// The `count` centres from k-means by cosine, the best of several starts. The rows of `points` and
/// of the result are at length 1.
Tensor cosineKMeans(const Tensor& points, std::int64_t count);

} // namespace kindred
