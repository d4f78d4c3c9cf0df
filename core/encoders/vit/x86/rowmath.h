#pragma once

// What the packed network does between its products, in the widest vectors that the CPU has.
// Each takes several rows, so that one row's sums and roots need not wait for another's.

#include "encoders/vit/x86/packedlinear.h"

namespace kindred::rowmath {

/// The most rows that `narrow`, `normalize` and `softmax` take. They stay in the nearest cache.
constexpr std::int64_t kGroup = 16;

/// Writes `rows` in 16 bits, padded with zeros to `padded` values, and the factor that restores
/// each.
void narrow(const Rows& rows, Precision precision, std::int16_t* out, std::int64_t padded,
            float* scales);

/// The same for each of a panel's columns, into a line for each two rows.
void narrowColumns(const Rows& panel, Precision precision, PackedLinear::Line* lines,
                   float* scales);

void gelu(const Rows& rows);

/// Layer normalization. `out` may be `rows`.
void normalize(const Rows& rows, const float* weight, const float* bias, float epsilon,
               const Rows& out);

/// Replaces each row's first `count` scores by their softmax times what it writes to `sums`. A
/// row's length is a multiple of 16, and the rest of it is overwritten.
void softmax(const Rows& rows, std::int64_t count, float* sums);

/// Multiplies each of `values` by SiLU of its gate.
void gate(std::span<float> values, const float* gates);

} // namespace kindred::rowmath
