#pragma once

// The way into int8 and back out of it. The results are the same to the bit on every CPU.

#include "encoders/vit/x86/rows.h"

namespace kindred::bytemath {

/// Rows are padded with zeros to a multiple of this, and rotated in runs of this length.
constexpr std::int64_t kRun = 128;
/// What is added to a value to store it without a sign, as VNNI wants one of its factors.
constexpr int kOffset = 128;

/// Rotates each row, rounds it to whole numbers from -127 to 127, and writes those with the factor
/// that restores them. `out` takes `padded` values for each row.
///
/// A transformer keeps a few channels a hundred times as large as the rest, which plain rounding
/// would erase. The rotation is Hadamard's after fixed changes of sign, as in QuaRot (Ashkboos et
/// al. 2024). It spreads every channel over its whole run, and keeps the product of two rows. So
/// nothing is calibrated, and a row's result does not depend on the others.
void narrow(const Rows& rows, std::int16_t* out, std::int64_t padded, float* scales);
/// The same with `kOffset` added.
void narrow(const Rows& rows, std::uint8_t* out, std::int64_t padded, float* scales);

/// What turns a product's sums into its results.
struct Factors {
    const float* rowScales = nullptr;
    const float* columnScales = nullptr;
    const float* bias = nullptr;
    /// What takes `kOffset` out of each column's sums.
    const std::int32_t* columnTerms = nullptr;
};

/// `sums` holds the bits of int32 values. `y` may be `sums`, unless the results are added to it.
void restore(const Rows& sums, const Factors& factors, const Rows& y, bool adds);

} // namespace kindred::bytemath
