#pragma once

// Products of many rows with a few columns. BLAS would first copy and repack the rows, which takes
// longer than the arithmetic. On a CPU with AVX2 these read each row once, where it lies, and do
// not check that `rows` are in range.

#include "compute/tensors.h"

namespace kindred {

/// x[rows] weight, for `x` [N, d] and `weight` [d, heads]. Undefined `rows` means all. Gradients
/// reach `weight` only.
Tensor timesNarrow(const Tensor& x, const Tensor& weight, const Tensor& rows = {});

/// x[rows]' factors, as [d, heads], for `factors` [rows, heads]. It carries no gradient.
Tensor sumOfRows(const Tensor& x, const Tensor& factors, const Tensor& rows = {});

} // namespace kindred
