#pragma once

#include "compute/blocks.h"
#include "compute/features.h"
#include "compute/neighbors/search.h"
#include "compute/tensors.h"

#include <optional>
#include <stop_token>

namespace kindred {

/// Rounding leaves equal unit rows about this far apart.
constexpr float kRoundingDistance = 2e-3F;

/// Both are [queries, k], nearest first.
struct Nearest {
    Tensor distances;
    Tensor indices;
};

/// The `k` rows of `points` at the least Euclidean distance from each query, or all of them if they
/// are fewer. It holds only a block of the distances at a time. It runs on FAISS where the points
/// are on the CPU and FAISS is built in, else on LibTorch. With few points or few queries an index
/// would save nothing, and the search is exact in any case. Empty if stopped.
std::optional<Nearest> nearestIn(const Tensor& points, const Tensor& queries, std::int64_t k,
                                 const std::stop_token& stop = {}, Search search = Search::Exact);

/// The same, for queries that are too many to hold. `prepare` takes a block of them to the points'
/// space, on any thread.
std::optional<Nearest> nearestIn(const Tensor& points, const Features& queries,
                                 const RowMap& prepare, std::int64_t k, const std::stop_token& stop,
                                 Search search);

/// For each row of `points`, the `k` nearest others. Of equal rows, one may list itself in place of
/// its twin. Empty if stopped.
std::optional<Nearest> nearestNeighbors(const Tensor& points, std::int64_t k,
                                        const std::stop_token& stop, Search search = Search::Exact);

/// An approximate search works along this many main axes, where neighbors serve as well.
constexpr std::int64_t kMainAxes = 128;

/// Twice over, averages each row of `scores` [N, heads] with the mean of its neighbors' rows.
Tensor smoothed(Tensor scores, const Tensor& neighbors);

} // namespace kindred
