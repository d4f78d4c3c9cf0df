#pragma once

// What the packed network does between its products, in the widest vectors that the CPU has.

#include "compute/encoders/kernels.h"

namespace kindred::rowmath {

/// Writes `row` in 16 bits, and returns the factor that restores it.
float narrow(std::span<const float> row, Precision precision, std::int16_t* out);

/// The same for each of a panel's columns, into a line for each two rows.
void narrowColumns(const Rows& panel, Precision precision, PackedLinear::Line* lines,
                   float* scales);

/// What turns a tile's sums into results. Each starts at the tile's first row or column.
struct Finishing {
    const float* rowScales = nullptr;
    const float* columnScales = nullptr;
    const float* bias = nullptr;
    PackedLinear::Finish finish = PackedLinear::Finish::Store;
};

void finish(const kernels::Sums& sums, Precision precision, const Finishing& how, const Rows& y);

/// Layer normalisation. `out` may be `row`.
void normalise(std::span<const float> row, const float* weight, const float* bias, float epsilon,
               float* out);

/// Replaces the first `count` scores by their softmax times some number, and returns that number.
/// The row's length is a multiple of 16, and the rest of it is overwritten.
float softmax(std::span<float> row, std::int64_t count);

/// Multiplies each of `values` by SiLU of its gate.
void gate(std::span<float> values, const float* gates);

} // namespace kindred::rowmath
