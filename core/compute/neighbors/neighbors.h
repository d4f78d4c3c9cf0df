#pragma once

#include "compute/tensors.h"

#include <optional>
#include <stop_token>

namespace kindred {

/// For each of the unit rows of `points` [N, d], the indices [N, k] of the k others with the
/// highest cosine, nearest first. The search is exact: on FAISS where the points are on the CPU and
/// FAISS is built in, else on LibTorch. Of equal rows, one may list itself in place of its twin.
/// Empty if stopped.
std::optional<Tensor> nearestNeighbors(const Tensor& points, std::int64_t k,
                                       const std::stop_token& stop);

/// Twice over, averages each row of `scores` [N, heads] with the mean of its neighbours' rows.
Tensor smoothed(Tensor scores, const Tensor& neighbors);

} // namespace kindred
