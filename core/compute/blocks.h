#pragma once

// Work on many rows, a block at a time. A block stays in cache, and nothing the size of the whole
// is made along the way.

#include "compute/features.h"
#include "compute/tensors.h"

#include <optional>
#include <stop_token>

namespace kindred {

using RowMap = std::function<Tensor(const Tensor& block)>;

/// Calls `work` with the start and end of each block of `size` rows: on all threads for the CPU,
/// and in turn, with larger blocks, for a GPU. False if stopped.
bool forBlocks(std::int64_t rows, std::int64_t size, at::Device device, const std::stop_token& stop,
               const std::function<void(std::int64_t first, std::int64_t end)>& work);

/// The rows from `first` to before `end`, in fp32.
Tensor blockOf(const Features& features, std::int64_t first, std::int64_t end, at::Device device);

/// Copies all the rows into `target`, which has their shape.
void fillRows(const Tensor& target, const Features& features);

/// Joins what `map` makes of each block, which has a row for each of the block's. It runs on
/// several threads at once. Empty if stopped.
std::optional<Tensor> mapRows(const Features& features, at::Device device, const RowMap& map,
                              const std::stop_token& stop = {});
/// The same for `x[rows]`. Undefined `rows` means all.
Tensor mapRows(const Tensor& x, const RowMap& map, const Tensor& rows = {});

/// Replaces each block of `x` by what `map` makes of it.
void mapInPlace(const Tensor& x, const RowMap& map);

/// The sum over the rows of (x - mean)' (x - mean), as [d, d].
Tensor scatterOf(const Tensor& x, const Tensor& mean);

/// Evenly spaced rows of `x`: all, or as many as settle a mean or a covariance.
Tensor enoughRows(const Tensor& x);

} // namespace kindred
