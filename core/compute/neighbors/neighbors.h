#pragma once

#include "compute/tensors.h"

#include <optional>
#include <stop_token>

namespace kindred {

/// Both are [queries, k], nearest first.
struct Nearest {
    Tensor distances;
    Tensor indices;
};

/// The `k` rows of `points` at the least Euclidean distance from each query, or all of them if they
/// are fewer. The search is exact, and holds only a block of the distances at a time. It runs on
/// FAISS where the points are on the CPU and FAISS is built in, else on LibTorch. Empty if stopped.
std::optional<Nearest> nearestIn(const Tensor& points, const Tensor& queries, std::int64_t k,
                                 const std::stop_token& stop = {});

/// For each row of `points`, the `k` nearest others. Of equal rows, one may list itself in place of
/// its twin. Empty if stopped.
std::optional<Nearest> nearestNeighbors(const Tensor& points, std::int64_t k,
                                        const std::stop_token& stop);

/// Twice over, averages each row of `scores` [N, heads] with the mean of its neighbours' rows.
Tensor smoothed(Tensor scores, const Tensor& neighbors);

} // namespace kindred
