#pragma once

#include "compute/features.h"

#include <functional>
#include <optional>

namespace kindred {

/// Each row's nearest others, nearest first. `indices` has the shape of `distances`.
struct NeighborGraph {
    Matrix distances;
    std::vector<std::int64_t> indices;
};

/// UMAP's weights for one row's neighbors: exp(-(d - nearest) / sigma), with the sigma at which
/// they sum to log2 of their number plus one.
std::vector<float> membershipsOf(std::span<const float> distances);

/// A 2-D embedding [rows, 2] of the graph's rows, within the unit square: UMAP (McInnes et al.
/// 2018) with the kernel 1 / (1 + d^2). It starts from the last two columns of `points`, their main
/// axes. `goOn` gets the epoch and their number, and ends the work without a result by returning
/// false.
std::optional<Matrix> layOut(const NeighborGraph& graph, const Features& points,
                             const std::function<bool(int, int)>& goOn);

} // namespace kindred
